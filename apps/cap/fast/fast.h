/* FAST corner detection (Rosten and Drummond, 2006), without suppression.
 *
 * A pixel is a corner if `arc` neighbours in a row, of the 16 on a ring around it, are all
 * brighter than it by more than `threshold`, or all darker. The output is 255 there, else 0. */
#ifndef APPS_CAP_FAST_FAST_H
#define APPS_CAP_FAST_FAST_H

#include "apps/helpers/image.h"

#define FAST_RADIUS 3
#define FAST_RING 16

struct fast {
    struct image_job image;
    int64_t threshold, arc;
};

void fast_run(const struct fast *job);
bool fast_check(const struct fast *job);

#endif
