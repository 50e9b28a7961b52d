/* What the layers above ask of the scheduler, apart from waiting. */
#ifndef RUNTIME_KERNEL_SCHEDULER_H
#define RUNTIME_KERNEL_SCHEDULER_H

#include "runtime/kernel/chip.h"

/* Chooses a hart as ant_thread_create() does, and counts a thread into its load. NULL stands for
 * the global queue. */
struct hart *ant__claim_hart(int where);
void ant__unclaim_hart(struct hart *hart);

/* Makes a new thread ready on its hart, or puts it on the global queue if it has none. */
void ant__thread_post(struct ant__thread *thread);

/* The first thing that a new thread does. */
void ant__thread_begin(struct ant__thread *self);

/* Switches away from the calling thread, and then calls last(argument), which must not wait. */
_Noreturn void ant__thread_end(void (*last)(void *), void *argument);

/* Takes the calling thread off its hart, until another thread there has given it a new one with
 * ant__thread_post(). */
void ant__thread_suspend(void);

/* Has each hart in those harts' clusters wake the threads on its own `blocked` queue. They do so
 * side by side, where the caller would need several trips across the network for each thread. */
void ant__wake_blocked_on(unsigned first, unsigned harts);

/* Whether a thread that is not in the ring may have become ready. */
static inline bool ant__may_have_woken(const struct run_queue *queue) {
    return hal_load(&queue->woken) | (hal_word_t)queue->timers | hal_load(&queue->blocked.first);
}

/* Yields, if another thread here may be able to run. For where a program may be polling. */
static inline void ant__yield_if_needed(void) {
    if (unlikely(hal_load(&ant__self()->need_resched)))
        ant_thread_yield();
}

#endif
