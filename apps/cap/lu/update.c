/* The inner loop: elimination, and in the same pass the search for the next pivot.
 *
 * The product is rounded before it is subtracted. A fused multiply-add would be faster, but a soft
 * core's library has no true one, and one bit of difference breaks a tie the other way. */
#include <string.h>

#include "apps/cap/lu/kernel.h"

enum { WIDEST_STRIP = 8 };

struct search {
    const struct lu_part *part;
    struct lu_candidate *best;
    size_t column; /* the strip's first */
};

static inline uint64_t magnitude_of(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits << 1;
}

/* Out of line, since few cells get this far. None is smaller than the best. */
static __attribute__((noinline)) uint64_t consider(const struct search *search, uint64_t magnitude,
                                                   const double *multiplier, size_t offset) {
    const struct lu_part *part = search->part;
    size_t row = lu_matrix_row(part, (size_t)(multiplier - part->multipliers));
    struct lu_candidate cell = {magnitude, {{(uint32_t)row, (uint32_t)(search->column + offset)}}};
    if (lu_beats(part, &cell, search->best))
        *search->best = cell;
    return magnitude;
}

/* Goes down `width` columns, with their piece of the pivot row in registers. */
static inline __attribute__((always_inline)) void
update_strip(struct search *search, const struct lu_tile *tile, size_t width) {
    const struct lu_part *part = search->part;
    double above[WIDEST_STRIP];
#pragma GCC unroll 8
    for (size_t j = 0; j < width; j++)
        above[j] = part->pivot_row[search->column + j];

    uint64_t threshold = search->best->magnitude;
    size_t stride = tile->stride;
    double *cells = tile->cells + (search->column - tile->columns.first);
    const double *end = part->multipliers + tile->rows.end;
    for (const double *next = part->multipliers + tile->rows.first; next != end; next++) {
        double multiplier = *next;
#pragma GCC unroll 8
        for (size_t j = 0; j < width; j++) {
            uint64_t magnitude = magnitude_of(cells[j] -= multiplier * above[j]);
            if (__builtin_expect(magnitude >= threshold, 0))
                threshold = consider(search, magnitude, next, j);
        }
        cells += stride;
    }
    search->column += width;
}

void lu_update(const struct lu_part *part, const struct lu_tile *tile, struct lu_candidate *best) {
    struct search search = {part, best, tile->columns.first};
    size_t width = extent_of(tile->columns);
    for (; width >= WIDEST_STRIP; width -= WIDEST_STRIP)
        update_strip(&search, tile, WIDEST_STRIP);
    if (width & 4)
        update_strip(&search, tile, 4);
    if (width & 2)
        update_strip(&search, tile, 2);
    if (width & 1)
        update_strip(&search, tile, 1);
}
