/* How fast DRAM is read and written: by the harts' loads and stores, and by DMA. */
#ifndef APPS_BANDWIDTH_H
#define APPS_BANDWIDTH_H

#include "apps/helpers/measure.h"

#define BANDWIDTH_STEPS 16 /* 1, 2, 4, ... harts, and all */

/* Bytes a cycle. */
struct bandwidth {
    size_t steps;
    int32_t harts[BANDWIDTH_STEPS];
    double read[BANDWIDTH_STEPS], write[BANDWIDTH_STEPS];
    struct dma_rates {
        double read, write, both; /* the last is the sum of the two ways, used at once */
    } one_cluster, all_clusters;
    ant_atomic_t faults; /* how often what was read was not what had been written */
};

/* clang-format off */
#define BANDWIDTH_TRANSFERS_PARAMETER(variable) \
    {"transfers", "by each cluster's DMA, of up to 4 KiB", "16 512", .integer = &(variable), \
     .min = 16, .max = 1e6}
/* clang-format on */

/* `memory` has `bytes` of DRAM for each hart, to be overwritten: 4 KiB or more. */
void bandwidth_by_harts(struct bandwidth *bandwidth, void *memory, size_t bytes);
void bandwidth_by_dma(struct bandwidth *bandwidth, void *memory, size_t bytes, size_t transfers);

#endif
