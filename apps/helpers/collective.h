/* Collectives that several kernels need. One hart of each cluster makes the call. */
#ifndef APPS_HELPERS_COLLECTIVE_H
#define APPS_HELPERS_COLLECTIVE_H

#include "apps/helpers/share.h"

/* For ant_reduce(). */
static inline void add_doubles(void *into, const void *from, size_t count) {
    for (size_t i = 0; i < count; i++)
        ((double *)into)[i] += ((const double *)from)[i];
}

/* Of 64 bits, signed or not. */
static inline void add_integers(void *into, const void *from, size_t count) {
    for (size_t i = 0; i < count; i++)
        ((uint64_t *)into)[i] += ((const uint64_t *)from)[i];
}

/* A barrier that leaves each cluster's other harts asleep. */
static inline void leaders_barrier(void) {
    double nothing = 0;
    ant_reduce_all(&nothing, 0, sizeof nothing, add_doubles);
}

static inline void combine_min(void *into, const void *from, size_t count) {
    size_t *kept = into;
    for (size_t i = 0; i < count; i++)
        kept[i] = smaller(kept[i], ((const size_t *)from)[i]);
}

/* For sizes on which the clusters must agree, though their scratch and harts may differ. */
static inline size_t min_of_clusters(size_t mine) {
    ant_reduce_all(&mine, 1, sizeof mine, combine_min);
    return mine;
}

#endif
