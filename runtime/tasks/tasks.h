/* What the parts of runtime/tasks call in each other. */
#ifndef RUNTIME_TASKS_TASKS_H
#define RUNTIME_TASKS_TASKS_H

#include "runtime/core/chip.h"

/* worker.c */
_Noreturn void ant__work_for_ever(void);
/* ant_signal_wait(), with what a deadlock's report would call it. */
void ant__work_until(ant_signal_t *signal, const char *what, const void *object);

/* Runs a function as no task's own, so that no fork waits for the asynchronous ones it makes. */
static inline void ant__call_apart(ant_task_t call) {
    struct job *job = ant__running->job;
    ant__running->job = NULL;
    call.function(call.argument);
    ant__running->job = job;
}

/* team.c. Runs the caller's part in a team, if one is waiting for it. A thread has none. */
bool ant__serve_teams(struct hart *self);
/* The teams that have begun, and that this hart has yet to join, as a mask for `postponed`.
 *
 * Work that it has just taken may come from such a team, whose members would then wait for work
 * that lay buried under one of them. So it joins them only after that work. That holds up nobody
 * for good: the work waits only for its own children, and the team's caller is not one. */
uint8_t ant__teams_not_joined(const struct hart *self);

/* pool.c */
void ant__pool_init(struct pool *pool, unsigned first_hart, unsigned harts);
void ant__pool_post(struct pool *pool, const struct fork *fork);
/* Keeps a job from ending until the fork that has it as its parent has. */
void ant__job_hold(struct job *job);
/* Runs tasks of one job: one of at least that depth, or the one that sets `done`. */
bool ant__serve_pools(struct hart *self, unsigned depth, const ant_signal_t *done);

/* deque.c */
void ant__deque_init(struct deque *deque, void *slots, size_t size);
void ant__deque_adopt(void);
void ant__deque_forgo(void);
/* Runs one of the victim's spawns, unless the victim has finished `awaited`, which may be NULL. */
bool ant__steal_from(struct hart *self, struct hart *victim, const struct ant__spawned *awaited);

/* market.c */
void ant__market_offer(const struct hart *self, bool offering);
bool ant__market_has(const struct hart *hart);
/* Wakes up to `count` idle harts, the nearest first, and returns how many. */
size_t ant__market_wake(const struct hart *self, size_t count);
/* Runs stolen spawns until there are none, and asks to be woken for the next. */
void ant__market_steal(struct hart *self);

#endif
