#include "apps/helpers/reduce.h"

#include <antler/app.h>
#include <math.h>

#include "apps/helpers/share.h"

enum { MAX_TASKS = 256 };

struct conjunction {
    predicate_fn *predicate;
    const void *context;
    ant_atomic_t failed;
};

static void test_one(void *argument, size_t index) {
    struct conjunction *all = argument;
    if (!ant_atomic_load(&all->failed) && !all->predicate(all->context, index))
        ant_atomic_store(&all->failed, true);
}

bool parallel_all(predicate_fn *predicate, const void *context, size_t count) {
    struct conjunction all = {predicate, .context = context};
    ant_fork(ANT_ALL_CLUSTERS, test_one, &all, count);
    return !ant_atomic_load(&all.failed);
}

struct work {
    totals_fn *function;
    const void *context;
    size_t count, tasks;
};

static struct totals parts[MAX_TASKS]; /* only the main hart starts a reduction */

static const struct totals nothing = {0, -INFINITY};

static struct totals joined(struct totals a, struct totals b) {
    return (struct totals){a.sum + b.sum, max_or_nan(a.max, b.max)};
}

static void reduce_part(void *argument, size_t task) {
    const struct work *work = argument;
    struct range mine = share_of(work->count, task, 1, work->tasks);
    struct totals part = nothing;
    for (size_t i = mine.first; i < mine.end; i++)
        part = joined(part, work->function(work->context, i));
    parts[task] = part;
}

struct totals parallel_reduce(totals_fn *function, const void *context, size_t count) {
    size_t tasks = smaller(count, MAX_TASKS);
    struct work work = {function, context, count, tasks};
    ant_fork(ANT_ALL_CLUSTERS, reduce_part, &work, tasks);
    struct totals all = nothing;
    for (size_t task = 0; task < tasks; task++)
        all = joined(all, parts[task]);

    return all;
}
