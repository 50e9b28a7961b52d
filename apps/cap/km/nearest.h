/* The search for each point's nearest centre, where nearly all of the time goes. */
#ifndef APPS_CAP_KM_NEAREST_H
#define APPS_CAP_KM_NEAREST_H

#include "apps/helpers/share.h"

/* Points and centres are taken this many at a time: other counts waste some work. */
#define KM_TILE 4

/* Rows of coordinates, each with its nearest centre so far. */
struct km_points {
    const double *rows;
    uint32_t *labels;
    double *distances;
    size_t count, dims;
};

/* A centre's coordinates are followed by one more number, for the kernel's own use. */
static inline size_t km_centre_size(size_t dims) {
    return (dims + 1) * sizeof(double);
}

/* Fills in the number after a centre's coordinates. */
void km_prepare_centre(double *centre, size_t dims);

/* Compares the points with the prepared centres that have those labels. The calls of a pass come in
 * the order of the labels, and the one from label 0 starts afresh. */
void km_nearest(const struct km_points *points, const double *centres, struct range labels);

#endif
