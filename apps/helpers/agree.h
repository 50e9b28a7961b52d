/* Sizes on which the clusters must agree, though their scratch and their harts may differ. */
#ifndef APPS_HELPERS_AGREE_H
#define APPS_HELPERS_AGREE_H

#include "apps/helpers/share.h"

static inline void keep_smaller(void *into, const void *from, size_t count) {
    size_t *kept = into;
    for (size_t i = 0; i < count; i++)
        kept[i] = smaller(kept[i], ((const size_t *)from)[i]);
}

/* A collective: one hart of each cluster calls it. */
static inline size_t least_of_clusters(size_t mine) {
    ant_reduce_all(&mine, 1, sizeof mine, keep_smaller);
    return mine;
}

#endif
