/* Compares C x with alpha A (B^T x) + beta C0 x for a random x, in double precision, which covers
 * every entry. Rounding leaves that some slack, so the entries on a few diagonals, which cross
 * every row and column, are also worked out again and must match exactly. */
#include <float.h>
#include <math.h>

#include "apps/helpers/random.h"
#include "apps/helpers/share.h"
#include "apps/parboil/sgemm/sgemm.h"

enum { DIAGONALS = 4, SEED = 0x474d };

struct audit {
    struct sgemm job;
    double *x;
    double *bx, *bx_size; /* B^T x, and the same of B's magnitudes */
    double *sums, *squares;
    ant_atomic_t wrong;
};

static void multiply_by_b(void *argument, size_t l) {
    struct audit *audit = argument;
    double value = 0, size = 0;
    for (size_t j = 0; j < audit->job.n; j++) {
        double term = audit->job.b[j * audit->job.k + l] * audit->x[j];
        value += term;
        size += fabs(term);
    }
    audit->bx[l] = value;
    audit->bx_size[l] = size;
}

static float entry(const struct sgemm *job, size_t i, size_t j) {
    const float *a = job->a + i * job->k, *b = job->b + j * job->k;
    float dot = 0;
    for (size_t left = job->k; left; left--)
        dot = fmaf(*a++, *b++, dot);
    return fmaf(job->alpha, dot, job->beta * job->c[i * job->n + j]);
}

static void compare_row(void *argument, size_t i) {
    struct audit *audit = argument;
    const struct sgemm *job = &audit->job;
    double error = 0, size = 0, sum = 0, squares = 0;
    for (size_t l = 0; l < job->k; l++) {
        double a = (double)job->alpha * job->a[i * job->k + l];
        error += a * audit->bx[l];
        size += fabs(a) * audit->bx_size[l];
    }
    for (size_t j = 0; j < job->n; j++) {
        double old = (double)job->beta * job->c[i * job->n + j];
        double got = job->out[i * job->n + j];
        if (!isfinite(got) && !isfinite(entry(job, i, j)))
            ant_app_refuse("the product overflows single precision in row %zu, column %zu", i + 1,
                           j + 1);
        error += (old - got) * audit->x[j];
        size += fabs(old) * audit->x[j];
        sum += got;
        squares += got * got;
    }
    audit->sums[i] = sum;
    audit->squares[i] = squares;
    double underflow = (double)job->n * (1 + fabsf(job->alpha)) * FLT_MIN;
    if (!(fabs(error) <= (double)(job->k + 2) * (FLT_EPSILON * size + underflow)))
        ant_atomic_add(&audit->wrong, 1);
}

/* The first diagonal starts at the centre, which is what SPOIL damages. */
static void replay(void *argument, size_t step) {
    struct audit *audit = argument;
    const struct sgemm *job = &audit->job;
    size_t i = (job->m / 2 + step) % job->m;
    for (size_t diagonal = 0; diagonal < smaller(DIAGONALS, smaller(job->m, job->n)); diagonal++) {
        size_t j = (job->n / 2 + step + diagonal * (job->n / DIAGONALS + 1)) % job->n;
        if (job->out[i * job->n + j] != entry(job, i, j))
            ant_atomic_add(&audit->wrong, 1);
    }
}

bool sgemm_check(const struct sgemm *job) {
    struct audit audit = {.job = *job,
                          .x = ant_app_alloc(job->n, sizeof(double)),
                          .bx = ant_app_alloc(job->k, sizeof(double)),
                          .bx_size = ant_app_alloc(job->k, sizeof(double)),
                          .sums = ant_app_alloc(job->m, sizeof(double)),
                          .squares = ant_app_alloc(job->m, sizeof(double))};
    for (size_t j = 0; j < job->n; j++)
        audit.x[j] = 1 + random_double(SEED, j);
    ant_fork(ANT_ALL_CLUSTERS, multiply_by_b, &audit, job->k);
    ant_fork(ANT_ALL_CLUSTERS, compare_row, &audit, job->m);
    ant_fork(ANT_ALL_CLUSTERS, replay, &audit, larger(job->m, job->n));

    double sum = 0, squares = 0;
    for (size_t i = 0; i < job->m; i++) {
        sum += audit.sums[i];
        squares += audit.squares[i];
    }
    ant_result_real("sum", sum);
    ant_result_real("norm", sqrt(squares));
    return ant_atomic_load(&audit.wrong) == 0;
}
