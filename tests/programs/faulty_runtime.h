/* Breaks one call of the runtime for the code that follows. `fault` says which. */
#include <antler/app.h>

enum { NONE, LOST_TASK, REPEATED_TASK, LOST_ASYNC_TASK, LOST_ONLY_TASK, NO_BARRIER, NO_YIELD };
enum { NO_LOCK = NO_YIELD + 1, NO_FREE, ONE_HART };

static int64_t fault;

static inline void faulty_fork(int where, ant_index_fn *task, void *argument, size_t count) {
    bool lose = fault == (count == 1 ? LOST_ONLY_TASK : LOST_TASK);
    bool repeat = fault == REPEATED_TASK && count > 1; /* in another's place: the count is right */
    ant_fork(where, task, argument, count - (lose || repeat));
    if (repeat)
        task(argument, 0);
}

#define ant_fork faulty_fork
#define ant_fork_async(where, task, argument, count, continuation)                                 \
    ant_fork_async(where, task, argument, (count) - (fault == LOST_ASYNC_TASK), continuation)
#define ant_barrier() (fault == NO_BARRIER || fault == ONE_HART ? (void)0 : (void)ant_barrier())
#define ant_thread_yield() (fault == NO_YIELD ? (void)0 : ant_thread_yield())
#define ant_lock(lock) (fault == NO_LOCK ? (void)0 : ant_lock(lock))
#define ant_unlock(lock) (fault == NO_LOCK ? (void)0 : ant_unlock(lock))
#define ant_free(block) (fault == NO_FREE ? (void)0 : ant_free(block))
#define ant_on_all(function, argument)                                                             \
    (fault == ONE_HART ? (function)(argument) : ant_on_all(function, argument))
