/* How OpenMP's threads wait for each other.
 *
 * One mostly has its hart to itself, and hal_wake() reaches it. One that has to block joins its
 * hart's `blocked` queue, with its struct omp_thread as the key. That queue outlives every team, so
 * a waker may name a thread whose team has just been freed. */
#ifndef RUNTIME_OPENMP_WAIT_H
#define RUNTIME_OPENMP_WAIT_H

#include "runtime/kernel/scheduler.h"
#include "runtime/openmp/state.h"

/* Whether any thread has ever joined such a queue. Until then, wakers do not look at them. It is in
 * DRAM, for harts to read from their caches. */
extern struct cache_line ant__omp_has_blocked;

/* The acquire or the swap orders this before the waiter's next test of its condition. */
static inline void note_blocked(void) {
    if (ant__current->queue && !hal_load_acquire(&ant__omp_has_blocked.word))
        hal_swap(&ant__omp_has_blocked.word, true);
}

static inline void wake_harts(unsigned first, unsigned count) {
    hal_wake(first, count);
    if (unlikely(hal_load(&ant__omp_has_blocked.word)))
        ant__wake_blocked_on(first, count);
}

/* It does not read the thread. */
static inline void wake_thread_on(const struct omp_thread *thread, unsigned hart) {
    hal_wake(hart, 1);
    if (unlikely(hal_load(&ant__omp_has_blocked.word)))
        ant__wake_blocked(&ant__hart(hart)->run_queue.blocked, thread);
}

static inline void wake_thread(const struct omp_thread *thread) {
    wake_thread_on(thread, thread->position.hart);
}

/* Waits for the condition, and meanwhile does `work`, which says whether there was any. */
#define WORK_UNTIL(me, condition, work, what)                                                      \
    do {                                                                                           \
        if (condition)                                                                             \
            break;                                                                                 \
        struct wait wait_ = {(what), .queue = &ant__self()->run_queue.blocked, .key = (me)};       \
        do {                                                                                       \
            if (work) {                                                                            \
                wait_.polls = 0;                                                                   \
                continue;                                                                          \
            }                                                                                      \
            ant__wait(&wait_);                                                                     \
            if (unlikely(wait_.may_be_queued))                                                     \
                note_blocked();                                                                    \
        } while (!(condition));                                                                    \
        ant__wait_end(&wait_);                                                                     \
    } while (0)

#define WAIT_UNTIL(me, condition, what) WORK_UNTIL(me, condition, false, what)

#endif
