/* Three loops, the outer one in parallel. They read DRAM through the caches. */
#include "apps/parboil/sgemm/sgemm.h"
#include "apps/parboil/sgemm/tile.h"

static inline __attribute__((always_inline)) void multiply_row(const struct sgemm *job, size_t i,
                                                               bool by_columns) {
    size_t m = job->m, n = job->n, k = job->k;
    for (size_t j = 0; j < n; j++) {
        float sum = 0;
        for (size_t l = 0; l < k; l++)
            sum = by_columns ? __builtin_fmaf(job->a[l * m + i], job->b[l * n + j], sum)
                             : __builtin_fmaf(job->a[i * k + l], job->b[j * k + l], sum);
        job->out[i * n + j] = sgemm_blend(job->alpha, sum, job->beta, job->c[i * n + j]);
    }
}

static void strided_row(void *job, size_t i) {
    multiply_row(job, i, true);
}

static void contiguous_row(void *job, size_t i) {
    multiply_row(job, i, false);
}

void sgemm_strided(struct sgemm *job) {
    ant_fork(ANT_ALL_CLUSTERS, strided_row, job, job->m);
}

void sgemm_contiguous(struct sgemm *job) {
    ant_fork(ANT_ALL_CLUSTERS, contiguous_row, job, job->m);
}
