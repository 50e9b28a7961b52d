/* A tile of a matrix of doubles that stays in registers: 8 loads feed 16 multiply-adds. Strides are
 * in doubles. */
#ifndef APPS_HELPERS_TILE_H
#define APPS_HELPERS_TILE_H

#include <stddef.h>

enum { TILE_SIDE = 4, TILE_CELLS = TILE_SIDE * TILE_SIDE };

#define TILE_INLINE static inline __attribute__((always_inline))

TILE_INLINE void tile_load(double *tile, const double *cells, size_t stride) {
#pragma GCC unroll 16
    for (size_t i = 0; i < TILE_CELLS; i++) {
        const double *row = cells + i / TILE_SIDE * stride;
        tile[i] = row[i % TILE_SIDE];
    }
}

TILE_INLINE void tile_save(const double *tile, double *cells, size_t stride) {
#pragma GCC unroll 16
    for (size_t i = 0; i < TILE_CELLS; i++) {
        double *row = cells + i / TILE_SIDE * stride;
        row[i % TILE_SIDE] = tile[i];
    }
}

/* Takes away the outer product of a column, whose entries are `stride` apart, and a row. */
TILE_INLINE void tile_subtract(double *tile, const double *column, size_t stride,
                               const double *row) {
#pragma GCC unroll 16
    for (size_t i = 0; i < TILE_CELLS; i++)
        tile[i] = __builtin_fma(-column[i / TILE_SIDE * stride], row[i % TILE_SIDE], tile[i]);
}

#endif
