/* Dividing a rectangle of items among the clusters. */
#ifndef APPS_HELPERS_PATCH_H
#define APPS_HELPERS_PATCH_H

#include "apps/helpers/share.h"

struct patch {
    struct range rows, columns;
};

/* The caller's cluster's part, in proportion to its harts; it may be empty. The clusters form the
 * grid that ends soonest, if a patch takes as long as one with that many more rows and columns. */
struct patch cluster_patch(size_t rows, size_t columns, size_t extra_rows, size_t extra_columns);

#endif
