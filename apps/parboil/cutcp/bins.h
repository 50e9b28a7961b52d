/* Atoms sorted into bins by z and y. Within a bin they keep their order, so every sum has one. */
#ifndef APPS_PARBOIL_CUTCP_BINS_H
#define APPS_PARBOIL_CUTCP_BINS_H

#include "apps/helpers/reader.h"
#include "apps/parboil/cutcp/cutcp.h"

static inline double cutcp_coordinate(const struct cutcp *job, int axis, size_t point) {
    return job->origin[axis] + (double)point * CUTCP_SPACING;
}

static inline size_t cutcp_bins(const struct cutcp *job, int axis) {
    return job->points[axis] / CUTCP_BIN_POINTS + 1;
}

/* Fills one slab's part of `binned` and `starts`. `atoms` is an open reader of all the atoms. */
void cutcp_bin_slab(const struct cutcp *job, size_t slab, struct reader *atoms);

/* The bins along an axis whose atoms may be within the cut-off of that point. */
struct range cutcp_bins_near(const struct cutcp *job, int axis, size_t point);

/* Where those bins of a slab have their atoms, in `binned`. */
struct range cutcp_atoms_in(const struct cutcp *job, size_t slab, struct range bins);

#endif
