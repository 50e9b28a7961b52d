/* Dividing a rectangle of items among the clusters, and moving its parts. */
#ifndef APPS_HELPERS_PATCH_H
#define APPS_HELPERS_PATCH_H

#include "apps/helpers/share.h"

struct patch {
    struct range rows, columns;
};

/* The caller's cluster's part, in proportion to its harts; it may be empty. The clusters form the
 * grid that ends soonest, if a patch takes as long as one with that many more rows and columns. */
struct patch cluster_patch(size_t rows, size_t columns, size_t extra_rows, size_t extra_columns);

/* These start to move a patch of a grid of doubles to or from a buffer, whose rows are `stride`
 * doubles apart. The patch may be empty. */
void patch_fetch(ant_dma_t *dma, double *buffer, size_t stride, const double *grid, size_t width,
                 struct patch patch);
void patch_store(ant_dma_t *dma, const double *buffer, size_t stride, double *grid, size_t width,
                 struct patch patch);

#endif
