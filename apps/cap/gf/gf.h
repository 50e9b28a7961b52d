/* A Gaussian filter, in whole numbers.
 *
 * Each pixel becomes the weighted mean of the `mask` x `mask` pixels around it, rounded to the
 * nearest. Beyond the edge, the nearest pixel repeats. */
#ifndef APPS_CAP_GF_GF_H
#define APPS_CAP_GF_GF_H

#include "apps/helpers/image.h"

#define GF_LARGEST_MASK 63
#define GF_LARGEST_RADIUS (GF_LARGEST_MASK / 2)

struct gf {
    struct image_job image;
    int64_t mask;
    uint8_t *weights; /* row by row; the same when mirrored or transposed */
};

void gf_run(const struct gf *job);
uint64_t gf_check_bytes(size_t mask);
bool gf_check(const struct gf *job);

#endif
