/* Real numbers from the generator. Each is exact in its type, and so the same on every board. */
#ifndef APPS_HELPERS_RANDOM_H
#define APPS_HELPERS_RANDOM_H

#include <antler/app.h>

/* From 0, and below 1. */
static inline double random_double(int64_t seed, uint64_t index) {
    return (double)(ant_random((uint64_t)seed, index) >> 11) * 0x1p-53;
}

static inline float random_float(int64_t seed, uint64_t index) {
    return (float)(uint32_t)(ant_random((uint64_t)seed, index) >> 40) * 0x1p-24F;
}

#endif
