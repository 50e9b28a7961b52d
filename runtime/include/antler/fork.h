/* Fork and join: RTM, where the caller waits for its tasks, and ARTM, where it does not.
 *
 * Tasks run in any order, and several may run one after another on one hart: so no task may wait
 * for another, except for those that it has forked. Forks nest. A task counts as ended only when
 * its own forks have, continuations included. A hart that waits for a fork runs deeper tasks
 * meanwhile, so hold no lock across a fork that other tasks take. */
#ifndef ANTLER_FORK_H
#define ANTLER_FORK_H

#include <antler/signal.h>
#include <antler/team.h>

/* `where` is a cluster's number, or one of these. */
enum { ANT_THIS_CLUSTER = -1, ANT_ALL_CLUSTERS = -2 };

typedef void ant_index_fn(void *argument, size_t index);

typedef struct {
    ant_fn *function;
    void *argument;
} ant_task_t;

/* RTM: runs task(argument, i) for each i below `count`, helps, and returns when all have ended. */
void ant_fork(int where, ant_index_fn *task, void *argument, size_t count);
void ant_fork_tasks(int where, const ant_task_t *tasks, size_t count);

/* ARTM: returns at once. The hart that ends the last task goes on to the continuation, if there
 * is one. `tasks` must live until then. To wait for it, let the continuation set a signal. */
void ant_fork_async(int where, ant_index_fn *task, void *argument, size_t count,
                    ant_fn *continuation);
void ant_fork_tasks_async(int where, const ant_task_t *tasks, size_t count,
                          ant_task_t continuation);

/* Starts a function on an idle hart of a cluster. Unlike a task it may wait for anything, and
 * `done`, unless NULL, is set when it returns. */
void ant_cluster_start(unsigned cluster, ant_fn *function, void *argument, ant_signal_t *done);

/* Waits for that. If the cluster is the caller's and no hart there is idle, the caller runs it. */
HAL_INLINE void ant_cluster_wait(ant_signal_t *done) {
    ant_signal_wait(done);
}

#endif
