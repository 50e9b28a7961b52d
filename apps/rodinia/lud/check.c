/* Compares A x with L (U x) for a random x. Rounding can part them by a few times n epsilon
 * |L| |U| x in each row, however small the pivots were. */
#include <float.h>
#include <math.h>

#include "apps/helpers/random.h"
#include "apps/helpers/reduce.h"
#include "apps/rodinia/lud/lud.h"

#define X_SCALE 0x1p-32 /* so that no sum overflows */

enum { SEED = 0x4c5544 };

struct checker {
    struct lud job;
    double *x, *ux, *ux_size; /* the last is |U| x */
};

/* The sum of row[j] v[j], and that of |row[j]| size[j]. */
struct product {
    double value, size;
};

static struct product multiply(const double *row, const double *v, const double *size, size_t first,
                               size_t end) {
    struct product product = {0};
    for (size_t j = first; j < end; j++) {
        product.value += row[j] * v[j];
        product.size += fabs(row[j]) * size[j];
    }
    return product;
}

/* Gives the row's part of the determinant's logarithm. */
static struct totals apply_upper(const void *context, size_t i) {
    const struct checker *checker = context;
    const double *row = checker->job.factors + i * checker->job.n;
    struct product ux = multiply(row, checker->x, checker->x, i, checker->job.n);
    checker->ux[i] = ux.value;
    checker->ux_size[i] = ux.size;
    return (struct totals){.sum = log(fabs(row[i]))};
}

/* Counts the row if it is wrong. Gives its error against |A| x, where a small pivot shows. */
static struct totals apply_lower(const void *context, size_t i) {
    const struct checker *checker = context;
    size_t n = checker->job.n;
    struct product ax = multiply(checker->job.matrix + i * n, checker->x, checker->x, 0, n);
    struct product lux =
        multiply(checker->job.factors + i * n, checker->ux, checker->ux_size, 0, i);
    double error = fabs(lux.value + checker->ux[i] - ax.value);
    double bound = 4 * (double)n * DBL_EPSILON * (lux.size + checker->ux_size[i] + DBL_MIN);
    return (struct totals){.sum = !(error <= bound && isfinite(bound)), .max = error / ax.size};
}

bool lud_check(const struct lud *job) {
    size_t n = job->n;
    double *vectors = ant_app_alloc(3 * n, sizeof(double));
    struct checker checker = {*job, vectors, vectors + n, vectors + 2 * n};
    for (size_t j = 0; j < n; j++)
        checker.x[j] = X_SCALE * (1 + random_double(SEED, j));
    ant_result_real("log_abs_det", parallel_reduce(apply_upper, &checker, n).sum);
    struct totals errors = parallel_reduce(apply_lower, &checker, n);
    ant_result_real("residual", errors.max);
    return errors.sum == 0;
}
