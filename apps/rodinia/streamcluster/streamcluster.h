/* Online k-median: from `kmin` to `kmax` of the points become centres, so that the sum of the
 * distances to the nearest is small.
 *
 * Each chunk of the points is reduced to its centres, which weigh as much as the points they serve.
 * These form a shorter list, and so on until one chunk has held a whole list. */
#ifndef APPS_RODINIA_STREAMCLUSTER_STREAMCLUSTER_H
#define APPS_RODINIA_STREAMCLUSTER_STREAMCLUSTER_H

#include <antler/app.h>

#define SC_MAX_POINTS (1 << 24)
#define SC_MAX_DIMS 4096
#define SC_MAX_CENTRES 1024
#define SC_LARGEST 1e100   /* of a coordinate, so that no sum of squares overflows */
#define SC_SMALLEST 1e-140 /* of the points' extent, so that none that matters underflows */

struct sc_origin {
    uint32_t point, weight;
};

struct sc_list {
    double *coordinates;       /* a row a point */
    struct sc_origin *origins; /* NULL for the input, whose points weigh 1 */
    size_t count;
};

/* The arrays are in DRAM. */
struct streamcluster {
    int64_t dims, kmin, kmax, chunk;
    struct sc_list input, spare[2];

    struct sc_list centres; /* one of the spare lists */
    uint32_t *labels;       /* each point's nearest among them */
    uint64_t gains;         /* how many were evaluated */
};

/* The DRAM that a run may take for itself, if scratch is small. */
uint64_t sc_spare_bytes(size_t chunk);
void sc_run(struct streamcluster *job);

/* Point i of a generated input lies in cluster i mod `planted`; for a user's, `planted` is 0. */
bool sc_check(const struct streamcluster *job, size_t planted);

#endif
