/* RTM, ARTM and calls on another cluster: three ways to fill in a struct fork. */
#include "runtime/tasks/tasks.h"

static struct pool *pool_in(unsigned cluster) {
    return &(*ant__copy_at(ant__cluster_tasks, ant__cluster_entry(cluster)->offset))->pool;
}

static struct pool *pool_of(int where) {
    struct worker *self = ant__task.worker;
    if (where == ANT_ALL_CLUSTERS && self->chip_pool)
        return self->chip_pool;
    if (where == ANT_THIS_CLUSTER || (where == ANT_ALL_CLUSTERS && self->computes))
        return &self->cluster->pool;
    return pool_in(where == ANT_ALL_CLUSTERS ? 0 : (unsigned)where);
}

static void call_listed(void *tasks, size_t index) {
    const ant_task_t *task = (const ant_task_t *)tasks + index;
    task->function(task->argument);
}

static void post(int where, struct fork *fork) {
    /* Claims overshoot the count a little, and must not wrap round. */
    if (fork->count > SIZE_MAX / 4)
        ant_panic("a fork cannot have %zu tasks", fork->count);
    fork->depth = ant__task.depth + 1;
    ant__pool_post(pool_of(where), fork);
}

static OUT_OF_LINE void post_and_wait(int where, ant_index_fn *task, void *argument, size_t count) {
    ant_signal_t done = {0};
    post(where, &(struct fork){task, argument, count, .done = &done});
    ant__work_until(&done, "its fork", NULL);
}

static bool includes_caller(int where) {
    return where == ANT_THIS_CLUSTER || where == (int)ant_cluster() ||
           (where == ANT_ALL_CLUSTERS && ant__task.worker->computes);
}

static void fork_and_wait(int where, ant_index_fn *task, void *argument, size_t count) {
    if (count == 1 && includes_caller(where))
        ant__fork_one(task, argument);
    else
        post_and_wait(where, task, argument, count);
}

static void fork_async(int where, struct fork fork) {
    fork.parent = ant__task.job;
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
    fork_async(where, fork);
}

void ant_fork_tasks_async(int where, const ant_task_t *tasks, size_t count,
                          ant_task_t continuation) {
    struct fork fork = {call_listed, (void *)tasks, count, .continuation = continuation};
    fork_async(where, fork);
}

/* A fork of no tasks, whose continuation is the function. */
void ant_cluster_start(unsigned cluster, ant_fn *function, void *argument, ant_signal_t *done) {
    ant__pool_post(pool_in(cluster),
                   &(struct fork){.continuation = {function, argument}, .done = done});
}
