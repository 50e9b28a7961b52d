/* RTM, ARTM and calls on another cluster: three ways to fill in a struct fork. */
#include "runtime/core/fail.h"
#include "runtime/tasks/tasks.h"

static struct pool *pool_of(int where, const void *place) {
    if (where == ANT_THIS_CLUSTER)
        return &ant__self()->cluster->pool;
    if (where == ANT_ALL_CLUSTERS)
        return ant__chip.pool;
    return &ant__cluster_entry((unsigned)where, place)->cluster->pool;
}

static void call_listed(void *tasks, size_t index) {
    const ant_task_t *task = (const ant_task_t *)tasks + index;
    task->function(task->argument);
}

static void post(int where, struct fork *fork, const void *place) {
    /* Claims overshoot the count a little, and must not wrap round. */
    if (fork->count > SIZE_MAX / 4)
        ant__panic_at(place, "a fork cannot have %zu tasks", fork->count);
    fork->depth = ant__self()->worker.depth + 1;
    ant__pool_post(pool_of(where, place), fork);
}

static void fork_and_wait(int where, ant_index_fn *task, void *argument, size_t count,
                          const void *place) {
    ant_signal_t done = {0};
    post(where, &(struct fork){task, argument, count, .done = &done}, place);
    ant__work_until(&done, "its fork");
}

static void fork_and_go(int where, struct fork fork, const void *place) {
    fork.parent = ant__self()->worker.job;
    if (fork.parent)
        ant__job_hold(fork.parent);
    post(where, &fork, place);
}

void ant_fork(int where, ant_index_fn *task, void *argument, size_t count) {
    fork_and_wait(where, task, argument, count, ANT__CALLER);
}

void ant_fork_tasks(int where, const ant_task_t *tasks, size_t count) {
    fork_and_wait(where, call_listed, (void *)tasks, count, ANT__CALLER);
}

void ant_fork_async(int where, ant_index_fn *task, void *argument, size_t count,
                    ant_fn *continuation) {
    struct fork fork = {task, argument, count, .continuation = {continuation, argument}};
    fork_and_go(where, fork, ANT__CALLER);
}

void ant_fork_tasks_async(int where, const ant_task_t *tasks, size_t count,
                          ant_task_t continuation) {
    struct fork fork = {call_listed, (void *)tasks, count, .continuation = continuation};
    fork_and_go(where, fork, ANT__CALLER);
}

/* A fork of no tasks, whose continuation is the function. */
void ant_cluster_start(unsigned cluster, ant_fn *function, void *argument, ant_signal_t *done) {
    struct pool *pool = &ant__cluster_entry(cluster, ANT__CALLER)->cluster->pool;
    ant__pool_post(pool, &(struct fork){.continuation = {function, argument}, .done = done});
}
