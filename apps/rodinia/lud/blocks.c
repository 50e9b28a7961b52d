/* Each entry loses its products in the order of plain elimination, so the factors do not depend on
 * how the matrix is cut. */
#include "apps/rodinia/lud/blocks.h"

#include <antler/app.h>
#include <math.h>

#include "apps/helpers/share.h"

enum { BLOCK = LUD_BLOCK, TILE = TILE_SIDE, CELLS = TILE_CELLS };

static _Noreturn void refuse_pivot(double pivot, size_t index) {
    if (isfinite(pivot))
        ant_app_refuse("the pivot in row %zu is %g: the matrix is singular, or needs the pivoting "
                       "of APP=lu",
                       index + 1, pivot);
    ant_app_refuse("the factors overflow in row %zu: scale the matrix, or use the pivoting of "
                   "APP=lu",
                   index + 1);
}

void lud_factorise(double *diagonal, size_t size, size_t first) {
    size_t hart = ant_hart_in_cluster(), harts = ant_cluster_harts(ant_cluster());
    for (size_t k = 0; k < size; k++) {
        const double *above = diagonal + k * BLOCK;
        if (!isnormal(above[k]))
            refuse_pivot(above[k], first + k);
        for (size_t i = k + 1 + hart; i < size; i += harts) {
            double *row = diagonal + i * BLOCK;
            double multiplier = row[k] /= above[k];
            for (size_t j = k + 1; j < size; j++)
                row[j] = __builtin_fma(-multiplier, above[j], row[j]);
        }
        ant_cluster_barrier();
    }
}

/* `depth` is a multiple of the tile's side. */
TILE_INLINE void subtract(double *tile, const double *lower, const double *upper, size_t stride,
                          size_t depth) {
    for (const double *end = lower + depth; lower != end; lower += TILE) {
#pragma GCC unroll 4
        for (size_t k = 0; k < TILE; k++) {
            tile_subtract(tile, lower + k, BLOCK, upper);
            upper += stride;
        }
    }
}

static void solve_rows(const double *diagonal, double *rows) {
    for (size_t x = 0; x < BLOCK; x += TILE) {
        const double *corner = diagonal + x * BLOCK + x;
        double tile[CELLS];
        tile_load(tile, rows + x, BLOCK);
        subtract(tile, rows, diagonal + x, BLOCK, x);
#pragma GCC unroll 16
        for (size_t i = 0; i < CELLS; i++) {
            size_t column = i % TILE;
#pragma GCC unroll 4
            for (size_t k = 0; k < column; k++)
                tile[i] = __builtin_fma(-tile[i - column + k], corner[k * BLOCK + column], tile[i]);
            tile[i] /= corner[column * BLOCK + column];
        }
        tile_save(tile, rows + x, BLOCK);
    }
}

static void solve_columns(const double *diagonal, double *columns, size_t stride) {
    for (size_t y = 0; y < BLOCK; y += TILE) {
        const double *corner = diagonal + y * BLOCK + y;
        double tile[CELLS];
        tile_load(tile, columns + y * stride, stride);
        subtract(tile, diagonal + y * BLOCK, columns, stride, y);
#pragma GCC unroll 16
        for (size_t i = 0; i < CELLS; i++) {
            size_t row = i / TILE;
#pragma GCC unroll 4
            for (size_t k = 0; k < row; k++)
                tile[i] =
                    __builtin_fma(-corner[row * BLOCK + k], tile[k * TILE + i % TILE], tile[i]);
        }
        tile_save(tile, columns + y * stride, stride);
    }
}

void lud_solve(const double *diagonal, double *lower, double *upper, size_t lines, size_t stride) {
    size_t down = divide_up(lines, TILE), all = 2 * down;
    for (size_t i = ant_hart_in_cluster(); i < all; i += ant_cluster_harts(ant_cluster()))
        if (i < down)
            solve_rows(diagonal, lower + i * TILE * BLOCK);
        else
            solve_columns(diagonal, upper + (i - down) * TILE, stride);
}

static __attribute__((noinline)) void update_tile(double *cells, const double *lower,
                                                  const double *upper, size_t stride) {
    double tile[CELLS];
    tile_load(tile, cells, stride);
#pragma GCC unroll 32
    for (size_t k = 0; k < BLOCK; k++) {
        tile_subtract(tile, lower + k, BLOCK, upper);
        upper += stride;
    }
    tile_save(tile, cells, stride);
}

void lud_update(double *cells, const double *lower, size_t rows, const double *upper,
                size_t columns, size_t stride) {
    size_t across = divide_up(columns, TILE);
    struct range tiles = hart_share(divide_up(rows, TILE) * across);
    size_t y = tiles.first / across * TILE, x = tiles.first % across * TILE;
    for (size_t left = extent_of(tiles); left; left--) {
        update_tile(cells + y * stride + x, lower + y * BLOCK, upper + x, stride);
        x += TILE;
        if (x >= columns) {
            x = 0;
            y += TILE;
        }
    }
}
