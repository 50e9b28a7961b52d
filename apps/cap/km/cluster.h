/* A cluster's part in k-means, on its leader's stack. The leader moves the data, and calls on all
 * of the cluster's harts for each step of computing. */
#ifndef APPS_CAP_KM_CLUSTER_H
#define APPS_CAP_KM_CLUSTER_H

#include "apps/cap/km/exact.h"
#include "apps/cap/km/km.h"
#include "apps/helpers/reader.h"

/* For each centre in `labels`, a row: the count of its points, then each coordinate's limbs. */
struct km_sums {
    struct exact_format format;
    size_t width, max_rows;
    struct range labels;
    double *rows;
    const double **all_rows; /* each cluster's `rows` */
    double *spare;           /* two rows for each hart */
};

struct km_cluster {
    struct km job;
    size_t k, dims, harts;
    struct reader points, centres;
    /* These three go with the chunk of points. */
    uint32_t *labels, *old_labels;
    double *distances;
    struct km_sums sums;
};

/* What falls to the calling hart of the cluster. */
static inline struct range km_my_share(const struct km_cluster *cluster, size_t count) {
    return share_of(count, ant_hart_in_cluster(), 1, cluster->harts);
}

/* All leaders call these together. The first takes what scratch it can use, and sets the centres
 * to the first points. The second moves them to the means of the labels in DRAM. */
void km_centres_open(struct km_cluster *cluster);
void km_centres_move(struct km_cluster *cluster);
void km_centres_close(struct km_cluster *cluster);

#endif
