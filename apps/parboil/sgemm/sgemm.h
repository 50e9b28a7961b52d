/* C = alpha A B^T + beta C, in single precision.
 *
 * Every variant sums an entry's products from the first to the last, by fused multiply-adds. */
#ifndef APPS_PARBOIL_SGEMM_H
#define APPS_PARBOIL_SGEMM_H

#include <antler/app.h>

/* All of it is in DRAM, and matrices go row by row. */
struct sgemm {
    size_t m, n, k;
    float alpha, beta;
    const float *a, *b, *c; /* m x k, n x k and m x n */
    float *out;             /* the new C */
};

/* For this one, A and B go column by column. */
void sgemm_strided(struct sgemm *job);
void sgemm_contiguous(struct sgemm *job);
void sgemm_tiled(struct sgemm *job);

bool sgemm_check(const struct sgemm *job);

#endif
