/* Runs the phases in every cluster, and adds up what they find. */
#include "apps/cap/fn/kernel.h"
#include "apps/helpers/collective.h"

#include <string.h>

/* Returns the whole chip's sum, and so only when every cluster has ended the phase. */
static uint64_t run_phase(void (*phase)(struct fn_cluster *), struct fn_cluster *cluster) {
    memset(cluster->sums, 0, cluster->harts * sizeof *cluster->sums);
    phase(cluster);
    uint64_t total = 0;
    for (size_t hart = 0; hart < cluster->harts; hart++)
        total += cluster->sums[hart];
    ant_reduce_all(&total, 1, sizeof total, add_integers);
    return total;
}

static void run_cluster(void *argument) {
    struct fn *job = argument;
    size_t harts = ant_cluster_harts(ant_cluster());
    struct fn_cluster *cluster = ant_app_scratch(sizeof *cluster + harts * sizeof *cluster->sums);
    cluster->job = *job;
    cluster->harts = harts;

    uint64_t sigma_sum = run_phase(fn_map, cluster);
    uint64_t pairs = run_phase(fn_count_pairs, cluster);
    if (ant_cluster() == 0) {
        job->sigma_sum = sigma_sum;
        job->pairs = pairs;
    }
    ant_free(cluster);
}

void fn_run(struct fn *job) {
    ant_on_clusters(run_cluster, job);
}
