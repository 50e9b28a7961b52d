/* Compares A x with L (U x) for a random x. Rounding can part them by a few times n epsilon
 * |L| |U| x in each row, however small the pivots were. */
#include <float.h>
#include <math.h>

#include "apps/helpers/random.h"
#include "apps/helpers/tally.h"
#include "apps/rodinia/lud/lud.h"

#define X_SCALE 0x1p-32 /* so that no sum overflows */

enum { SEED = 0x4c5544 };

struct audit {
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
static struct tally apply_upper(const void *context, size_t i) {
    const struct audit *audit = context;
    const double *row = audit->job.factors + i * audit->job.n;
    struct product ux = multiply(row, audit->x, audit->x, i, audit->job.n);
    audit->ux[i] = ux.value;
    audit->ux_size[i] = ux.size;
    return (struct tally){.sum = log(fabs(row[i]))};
}

/* Counts the row if it is wrong. Gives its error against |A| x, where a small pivot shows. */
static struct tally apply_lower(const void *context, size_t i) {
    const struct audit *audit = context;
    size_t n = audit->job.n;
    struct product ax = multiply(audit->job.matrix + i * n, audit->x, audit->x, 0, n);
    struct product lux = multiply(audit->job.factors + i * n, audit->ux, audit->ux_size, 0, i);
    double error = fabs(lux.value + audit->ux[i] - ax.value);
    double bound = 4 * (double)n * DBL_EPSILON * (lux.size + audit->ux_size[i] + DBL_MIN);
    return (struct tally){.sum = !(error <= bound && isfinite(bound)), .most = error / ax.size};
}

bool lud_check(const struct lud *job) {
    size_t n = job->n;
    double *vectors = ant_app_alloc(3 * n, sizeof(double));
    struct audit audit = {*job, vectors, vectors + n, vectors + 2 * n};
    for (size_t j = 0; j < n; j++)
        audit.x[j] = X_SCALE * (1 + random_double(SEED, j));
    ant_result_real("log_abs_det", tally_all(apply_upper, &audit, n).sum);
    struct tally errors = tally_all(apply_lower, &audit, n);
    ant_result_real("residual", errors.most);
    return errors.sum == 0;
}
