/* Streams a two-dimensional stencil through the clusters' scratch.
 *
 * Each cluster takes a band of rows, and works through it in strips. While its harts compute one
 * strip, DMA fetches the next with its halo and stores the last. If scratch cannot hold a few whole
 * rows, the band is cut into panels. */
#ifndef APPS_HELPERS_STENCIL_H
#define APPS_HELPERS_STENCIL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Tiles start at a multiple of this many cells, and their rows are aligned to as many bytes. */
#define STENCIL_GRAIN 8

/* One hart's piece of a strip, in scratch.
 *
 * `in` may be read for `radius` rows above and below the tile, and for `radius` cells, rounded up
 * to the grain, to either side. The width too may be rounded up, in reading and in writing. Only
 * cells within the radius hold anything meaningful, and outside the grid only with `repeat_edges`.
 */
struct tile {
    const void *in;
    void *out;
    size_t in_stride, out_stride; /* in bytes */
    size_t x, y, width, height;   /* in the grid */
};

typedef void stencil_fn(const struct tile *tile, const void *context);

struct stencil {
    const void *in; /* both in DRAM, row by row */
    void *out;
    size_t width, height;
    size_t cell_size, radius;
    size_t out_cell_size; /* if it differs */
    bool tall_tiles; /* harts share a strip by columns, for a kernel that carries work downwards */
    bool repeat_edges; /* beyond the grid, the nearest cell repeats */
    stencil_fn *compute;
    const void *context; /* each cluster gets a copy, in its scratch */
    size_t context_size;
};

void stencil_run(const struct stencil *stencil);

#endif
