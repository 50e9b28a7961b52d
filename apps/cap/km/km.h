/* k-means by Lloyd's method, from the first `k` points.
 *
 * A pass labels each point with its nearest centre, the lowest on a tie, and moves each centre
 * that has points to their mean. The last pass is the one that changes no label. A distance is the
 * sum of the squared differences, each rounded, in the order of the coordinates. */
#ifndef APPS_CAP_KM_KM_H
#define APPS_CAP_KM_KM_H

#include <antler/app.h>

#define KM_MAX_PASSES 500
#define KM_MAX_POINTS (1 << 26)
#define KM_MAX_DIMS 4096
#define KM_LARGEST 1e100 /* of a coordinate, so that no sum of squares overflows */

struct km {
    int64_t points, k, dims, seed;
    double *coordinates; /* in DRAM, like the arrays below: a row a point */

    /* What the last pass used and found. */
    double *centres; /* rows of dims + 1: the last number is the kernel's own */
    uint32_t *labels;
    double *distances;
    unsigned passes;
};

void km_run(struct km *job);
bool km_check(const struct km *job);

#endif
