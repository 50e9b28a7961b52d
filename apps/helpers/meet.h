/* Collectives that several kernels need. One hart of each cluster makes the call. */
#ifndef APPS_HELPERS_MEET_H
#define APPS_HELPERS_MEET_H

#include "apps/helpers/share.h"

/* For ant_reduce(). */
static inline void add_doubles(void *into, const void *from, size_t count) {
    for (size_t i = 0; i < count; i++)
        ((double *)into)[i] += ((const double *)from)[i];
}

/* A barrier that leaves each cluster's other harts asleep. */
static inline void meet_clusters(void) {
    double nothing = 0;
    ant_reduce_all(&nothing, 0, sizeof nothing, add_doubles);
}

static inline void keep_smaller(void *into, const void *from, size_t count) {
    size_t *kept = into;
    for (size_t i = 0; i < count; i++)
        kept[i] = smaller(kept[i], ((const size_t *)from)[i]);
}

/* For sizes on which the clusters must agree, though their scratch and harts may differ. */
static inline size_t least_of_clusters(size_t mine) {
    ant_reduce_all(&mine, 1, sizeof mine, keep_smaller);
    return mine;
}

#endif
