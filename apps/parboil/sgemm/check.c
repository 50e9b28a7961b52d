/* Freivalds' test: compares C x with alpha A (B^T x) + beta C0 x for a random x, in double
 * precision.
 *
 * The worst that rounding can do to a row's sum would hide a wrong entry. So the sum is held to
 * what rounding usually does, and a row that exceeds that is computed again and must match exactly.
 * So must each entry that is too small to show in the sum, and a few diagonals. A right product
 * therefore always passes, and an entry that is off by 1/32 of its value fails. */
#include <float.h>
#include <math.h>

#include "apps/helpers/random.h"
#include "apps/helpers/reduce.h"
#include "apps/helpers/share.h"
#include "apps/parboil/sgemm/sgemm.h"

enum { SEED = 0x474d, DIAGONAL_PERIOD = 128 };
enum { VISIBLE = 64 }; /* an entry of this many times the tolerance shows in its row's sum */

struct checker {
    struct sgemm job;
    double *x, *bx; /* the second is B^T x */
    double *sums, *squares;
};

static void multiply_by_b(void *argument, size_t l) {
    struct checker *checker = argument;
    double value = 0;
    for (size_t j = 0; j < checker->job.n; j++)
        value += checker->job.b[j * checker->job.k + l] * checker->x[j];
    checker->bx[l] = value;
}

static float entry(const struct sgemm *job, size_t i, size_t j) {
    const float *a = job->a + i * job->k, *b = job->b + j * job->k;
    float dot = 0;
    for (size_t left = job->k; left; left--)
        dot = fmaf(*a++, *b++, dot);
    return fmaf(job->alpha, dot, job->beta * job->c[i * job->n + j]);
}

static bool row_is_right(const void *context, size_t i) {
    const struct checker *checker = context;
    const struct sgemm *job = &checker->job;
    const float *row = job->out + i * job->n;
    double error = 0, sum = 0, squares = 0;
    for (size_t l = 0; l < job->k; l++)
        error += job->a[i * job->k + l] * checker->bx[l];
    error *= job->alpha;
    for (size_t j = 0; j < job->n; j++) {
        double got = row[j];
        error += ((double)job->beta * job->c[i * job->n + j] - got) * checker->x[j];
        sum += got;
        squares += got * got;
    }
    checker->sums[i] = sum;
    checker->squares[i] = squares;

    /* About four standard deviations, if the rounding errors are independent. */
    double tolerance = FLT_EPSILON * sqrt((double)(job->k + 4) * squares);
    double visible = fabs(error) <= tolerance ? VISIBLE * tolerance : INFINITY;
    size_t period = smaller(DIAGONAL_PERIOD, job->n / 4 + 1);
    for (size_t j = 0; j < job->n; j++) {
        if (fabsf(row[j]) > visible && (i + j) % period)
            continue;
        float wanted = entry(job, i, j);
        if (!isfinite(wanted))
            ant_app_refuse("the product overflows single precision in row %zu, column %zu", i + 1,
                           j + 1);
        if (row[j] != wanted)
            return false;
    }
    return true;
}

static struct totals check_row(const void *context, size_t i) {
    return (struct totals){.sum = !row_is_right(context, i)};
}

bool sgemm_check(const struct sgemm *job) {
    struct checker checker = {.job = *job,
                              .x = ant_app_alloc(job->n, sizeof(double)),
                              .bx = ant_app_alloc(job->k, sizeof(double)),
                              .sums = ant_app_alloc(job->m, sizeof(double)),
                              .squares = ant_app_alloc(job->m, sizeof(double))};
    for (size_t j = 0; j < job->n; j++)
        checker.x[j] = 1 + random_double(SEED, j);
    ant_fork(ANT_ALL_CLUSTERS, multiply_by_b, &checker, job->k);
    double wrong_rows = parallel_reduce(check_row, &checker, job->m).sum;

    double sum = 0, squares = 0;
    for (size_t i = 0; i < job->m; i++) {
        sum += checker.sums[i];
        squares += checker.squares[i];
    }
    ant_result_real("sum", sum);
    ant_result_real("norm", sqrt(squares));
    return wrong_rows == 0;
}
