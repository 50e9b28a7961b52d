/* The two phases. One hart of each cluster calls them, and forks their work to the others. */
#ifndef APPS_CAP_FN_KERNEL_H
#define APPS_CAP_FN_KERNEL_H

#include "apps/cap/fn/fn.h"

/* A cluster's state, in its scratch. */
struct fn_cluster {
    struct fn job;
    size_t harts;
    uint64_t sums[]; /* a phase's answer, in a part for each hart */
};

/* Writes the cluster's abundancies to DRAM, and sums their sigmas. */
void fn_map(struct fn_cluster *cluster);

/* Counts the pairs whose lesser number is the cluster's. It reads all clusters' abundancies. */
void fn_count_pairs(struct fn_cluster *cluster);

#endif
