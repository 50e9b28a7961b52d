/* Collectives that several kernels need. One hart of each cluster makes the call. */
#ifndef APPS_HELPERS_MEET_H
#define APPS_HELPERS_MEET_H

#include <antler.h>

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

#endif
