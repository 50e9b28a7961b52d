/* RTM, ARTM and calls on another cluster: three ways to fill in a struct fork. */
#include "runtime/tasks/tasks.h"

static struct pool *pool_of(int where) {
    if (where == ANT_THIS_CLUSTER)
        return &ant__self()->cluster->pool;
    if (where == ANT_ALL_CLUSTERS)
        return ant__chip.pool;
    return &ant__cluster_entry((unsigned)where)->cluster->pool;
}

static void call_listed(void *tasks, size_t index) {
    const ant_task_t *task = (const ant_task_t *)tasks + index;
    task->function(task->argument);
}

static void post(int where, struct fork *fork) {
    /* Claims overshoot the count a little, and must not wrap round. */
    if (fork->count > SIZE_MAX / 4)
        ant_panic("a fork cannot have %zu tasks", fork->count);
    fork->depth = ant__running->depth + 1;
    ant__pool_post(pool_of(where), fork);
}

static void fork_and_wait(int where, ant_index_fn *task, void *argument, size_t count) {
    ant_signal_t done = {0};
    post(where, &(struct fork){task, argument, count, .done = &done});
    ant__work_until(&done, "its fork", NULL);
}

static void fork_and_go(int where, struct fork fork) {
    fork.parent = ant__running->job;
    if (fork.parent)
        ant__job_hold(fork.parent);
    post(where, &fork);
}

void ant_fork(int where, ant_index_fn *task, void *argument, size_t count) {
    fork_and_wait(where, task, argument, count);
}

void ant_fork_tasks(int where, const ant_task_t *tasks, size_t count) {
    fork_and_wait(where, call_listed, (void *)tasks, count);
}

void ant_fork_async(int where, ant_index_fn *task, void *argument, size_t count,
                    ant_fn *continuation) {
    struct fork fork = {task, argument, count, .continuation = {continuation, argument}};
    fork_and_go(where, fork);
}

void ant_fork_tasks_async(int where, const ant_task_t *tasks, size_t count,
                          ant_task_t continuation) {
    struct fork fork = {call_listed, (void *)tasks, count, .continuation = continuation};
    fork_and_go(where, fork);
}

/* A fork of no tasks, whose continuation is the function. */
void ant_cluster_start(unsigned cluster, ant_fn *function, void *argument, ant_signal_t *done) {
    struct pool *pool = &ant__cluster_entry(cluster)->cluster->pool;
    ant__pool_post(pool, &(struct fork){.continuation = {function, argument}, .done = done});
}
