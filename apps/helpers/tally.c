#include "apps/helpers/tally.h"

#include <antler/app.h>
#include <math.h>

#include "apps/helpers/share.h"

enum { MOST_TASKS = 256 };

struct work {
    tally_fn *function;
    const void *context;
    size_t count, tasks;
    struct tally *parts;
};

static const struct tally nothing = {0, -INFINITY};

static struct tally joined(struct tally a, struct tally b) {
    return (struct tally){a.sum + b.sum, greater(a.most, b.most)};
}

static void tally_part(void *argument, size_t task) {
    const struct work *work = argument;
    struct range mine = share_of(work->count, task, 1, work->tasks);
    struct tally part = nothing;
    for (size_t i = mine.first; i < mine.end; i++)
        part = joined(part, work->function(work->context, i));
    work->parts[task] = part;
}

struct tally tally_all(tally_fn *function, const void *context, size_t count) {
    size_t tasks = smaller(count, MOST_TASKS);
    struct work work = {function, context, count, tasks,
                        ant_app_scratch(tasks * sizeof(struct tally))};
    ant_fork(ANT_ALL_CLUSTERS, tally_part, &work, tasks);
    struct tally all = nothing;
    for (size_t task = 0; task < tasks; task++)
        all = joined(all, work.parts[task]);
    ant_free(work.parts);
    return all;
}
