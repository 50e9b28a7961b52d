/* Cooperative threads, each with its own stack and thread-local storage.
 *
 * A thread runs until it yields, waits for anything at all, or ends; so does a hart's own work,
 * `main` included. A hart runs the threads of its local queue in turn, and starts one from the
 * global queue when none of those can go on, and every 64 switches. While its own work waits for a
 * lock, it puts that off for 100,000 cycles. Once started, a thread stays on its hart. Threads may
 * fork, but take no part in others' teams and barriers. */
#ifndef ANTLER_THREAD_H
#define ANTLER_THREAD_H

#include <antler/team.h>
#include <stddef.h>

typedef struct ant_thread ant_thread_t;
typedef void *ant_thread_fn(void *argument);

/* `hart` is a hart's number, or one of these. The second takes an idle compute hart if there is
 * one, and otherwise the global queue. */
enum { ANT_THIS_HART = -1, ANT_ANY_HART = -2 };

/* Returns NULL if there is no room. A `stack_size` of 0 means a hart's. The stack is in the hart's
 * scratch while that heap is less than half full, and otherwise, or for the global queue, in DRAM.
 * An overflow stops the run. */
ant_thread_t *ant_thread_create(int hart, ant_thread_fn *function, void *argument,
                                size_t stack_size);

/* Each thread is joined or detached, once. The join returns the thread's result. */
void *ant_thread_join(ant_thread_t *thread);
/* `result` may be NULL. */
bool ant_thread_join_until(ant_thread_t *thread, void **result, uint64_t cycle);
void ant_thread_detach(ant_thread_t *thread);

void ant_thread_yield(void);
_Noreturn void ant_thread_exit(void *result);

/* NULL outside a thread. */
ant_thread_t *ant_thread_self(void);

/* Calls a function on the given stack, whose overflow stops the run too. */
void ant_call_on_stack(void *stack, size_t size, ant_fn *function, void *argument);

#endif
