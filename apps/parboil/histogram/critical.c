/* The naive form: a parallel loop, with a critical section around the increment. */
#include "apps/parboil/histogram/histogram.h"

#include "apps/helpers/share.h"

struct counting {
    const struct histogram *job;
    ant_lock_t lock;
};

static void count_share(void *argument) {
    struct counting *counting = argument;
    struct histogram job = *counting->job;

    struct range bins = share_of((size_t)job.bins, ant_hart(), 1, ant_harts());
    for (size_t bin = bins.first; bin < bins.end; bin++)
        job.counts[bin] = 0;
    ant_barrier();

    struct range mine = share_of((size_t)job.count, ant_hart(), 1, ant_harts());
    for (size_t i = mine.first; i < mine.end; i++) {
        uint32_t value = job.values[i];
        ant_lock(&counting->lock);
        job.counts[value]++;
        ant_unlock(&counting->lock);
    }
}

void histogram_critical(const struct histogram *job) {
    ant_on_all(count_share, &(struct counting){.job = job});
}
