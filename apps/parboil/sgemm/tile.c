#include "apps/parboil/sgemm/tile.h"
#include "apps/parboil/sgemm/sgemm.h"

/* 24 sums, 4 entries of B and one of A fit in the registers: 10 loads feed 24 multiply-adds. */
enum { ROWS = 6, COLUMNS = 4, SUMS = ROWS * COLUMNS, UNROLL = 8 };

static inline __attribute__((always_inline)) void add_products(float *tile, const float *a,
                                                               const float *b) {
#pragma GCC unroll 24
    for (int i = 0; i < SUMS; i++)
        tile[i] = __builtin_fmaf(a[i / COLUMNS * SGEMM_SLICE], b[i % COLUMNS], tile[i]);
}

static void multiply(float *sums, const float *a, const float *panel, size_t depth, bool resume) {
    float tile[SUMS] = {0};
    if (resume) {
#pragma GCC unroll 24
        for (int i = 0; i < SUMS; i++)
            tile[i] = sums[i];
    }
    for (const float *end = a + depth % UNROLL; a != end; a++, panel += COLUMNS)
        add_products(tile, a, panel);
    for (const float *end = a + depth / UNROLL * UNROLL; a != end;) {
#pragma GCC unroll 8
        for (int l = 0; l < UNROLL; l++)
            add_products(tile, a + l, panel + l * COLUMNS);
        a += UNROLL;
        panel += UNROLL * COLUMNS;
    }
#pragma GCC unroll 24
    for (int i = 0; i < SUMS; i++)
        sums[i] = tile[i];
}

static void blend(float *c, const float *sums, size_t stride, float alpha, float beta) {
#pragma GCC unroll 24
    for (size_t i = 0; i < SUMS; i++) {
        float *entry = (float *)((char *)c + i / COLUMNS * stride) + i % COLUMNS;
        *entry = sgemm_blend(alpha, sums[i], beta, *entry);
    }
}

/* Their tile has 7 rows, of 4 registers each. */
void sgemm_multiply_rvv(float *sums, const float *a, const float *panel, size_t depth, bool resume);
void sgemm_blend_rvv(float *c, const float *sums, size_t stride, float alpha, float beta);

struct sgemm_tiler sgemm_tiler(void) {
    if (ant_vector_bits())
        return (struct sgemm_tiler){7, 4 * ant_vector_bits() / 32, sgemm_multiply_rvv,
                                    sgemm_blend_rvv};
    return (struct sgemm_tiler){ROWS, COLUMNS, multiply, blend};
}
