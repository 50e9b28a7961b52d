/* The inner loops: a tile of C stays in registers while a slice of A and B goes by. */
#ifndef APPS_PARBOIL_SGEMM_TILE_H
#define APPS_PARBOIL_SGEMM_TILE_H

/* The most columns of A and B in a slice. In scratch, A's rows are this far apart. */
#define SGEMM_SLICE 128

#ifndef __ASSEMBLER__
#include <stdbool.h>
#include <stddef.h>

static inline float sgemm_blend(float alpha, float sum, float beta, float old) {
    return __builtin_fmaf(alpha, sum, beta * old);
}

struct sgemm_tiler {
    size_t rows, columns; /* of a tile; the columns are a multiple of 4 */

    /* Adds `depth` products to each of a tile's sums, which go row by row, and are taken to be 0
     * unless `resume` is set. The panel has the tile's rows of B, column by column. */
    void (*multiply)(float *sums, const float *a, const float *panel, size_t depth, bool resume);

    /* Turns a tile of the old C, whose rows are `stride` bytes apart, into the new. */
    void (*blend)(float *c, const float *sums, size_t stride, float alpha, float beta);
};

struct sgemm_tiler sgemm_tiler(void);
#endif

#endif
