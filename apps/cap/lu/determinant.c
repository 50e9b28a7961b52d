/* The determinant and the rank, from the factors.
 *
 * Rounding seldom leaves a singular matrix a pivot of exactly zero, and a small pivot may only mean
 * that a row or a column is in small units. So a small one is set against its own error bound. */
#include <float.h>
#include <math.h>

#include "apps/cap/lu/lu.h"

/* Above this, what underflow takes from a pivot is less than what rounding does. */
#define SAFE_PIVOT 1e-305

struct pivot_counts {
    const struct lu *job;
    double largest;  /* of the pivots' magnitudes */
    double *vectors; /* two for each task */
    ant_atomic_t rank, flips;
};

static double magnitude(const struct lu *job, size_t i, size_t j) {
    return fabs(job->factors[i * job->n + j]);
}

static double min_nonzero(const double *first, size_t count, size_t stride) {
    double min = INFINITY;
    for (size_t i = 0; i < count; i++) {
        double value = fabs(first[i * stride]);
        if (value != 0 && value < min)
            min = value;
    }
    return min;
}

/* No difference is finer than the last bit of the least entry or product. If that stays above
 * `floor`, nothing has underflowed, not even when it was divided by a pivot. */
static bool may_have_underflowed(const struct lu *job, double floor) {
    size_t n = job->n;
    if (min_nonzero(job->matrix, n * n, 1) * DBL_EPSILON < floor)
        return true;
    for (size_t k = 0; k + 1 < n; k++) {
        const double *pivot = job->factors + k * n + k;
        double product =
            min_nonzero(pivot + n, n - k - 1, n) * min_nonzero(pivot + 1, n - k - 1, 1);
        if (product * DBL_EPSILON < floor)
            return true;
    }
    return false;
}

/* To first order, rounding moves pivot k by at most epsilon times |y| |L| |U| |x|, where y and x
 * combine the rows and the columns before k into row and column k. This is that over the pivot. */
static double sensitivity(const struct lu *job, size_t k, double *x, double *y) {
    const double *factors = job->factors;
    size_t n = job->n;
    double total = x[k] = y[k] = 1;
    for (size_t j = k; j--;) {
        double x_size = 0;
        double y_size = 0;
        x[j] = y[j] = 0;
        for (size_t m = j + 1; m <= k; m++) {
            double across = factors[j * n + m] / factors[j * n + j] * x[m];
            double down = factors[m * n + j] * y[m];
            x[j] -= across;
            y[j] -= down;
            x_size += fabs(across);
            y_size += fabs(down);
        }
        total += (x_size + fabs(x[j])) * magnitude(job, j, j) * (y_size + fabs(y[j])) /
                 magnitude(job, k, k);
    }
    return total;
}

static bool is_significant(const struct pivot_counts *pivot_counts, size_t k, double *vectors) {
    const struct lu *job = pivot_counts->job;
    double pivot = magnitude(job, k, k);
    if (pivot > 16 * (double)job->n * DBL_EPSILON * pivot_counts->largest)
        return true;
    return pivot != 0 && sensitivity(job, k, vectors, vectors + job->n) * DBL_EPSILON < 1;
}

/* The sign flips with each negative pivot, and with each pair of rows or columns out of order. */
static size_t flips_of(const struct lu *job, size_t k) {
    size_t flips = job->factors[k * job->n + k] < 0;
    for (size_t j = 0; j < k; j++)
        for (int axis = LU_ROW; axis <= LU_COLUMN; axis++)
            flips += job->pivots[j].at[axis] > job->pivots[k].at[axis];
    return flips;
}

static void count_pivots(void *argument, size_t task) {
    struct pivot_counts *pivot_counts = argument;
    size_t n = pivot_counts->job->n;
    for (size_t k = task; k < n; k += LU_RANK_TASKS) {
        ant_atomic_add(&pivot_counts->flips, flips_of(pivot_counts->job, k));
        ant_atomic_add(&pivot_counts->rank,
                       is_significant(pivot_counts, k, pivot_counts->vectors + 2 * task * n));
    }
}

void lu_report_determinant(const struct lu *job) {
    size_t n = job->n;
    struct pivot_counts pivot_counts = {
        .job = job, .vectors = ant_app_alloc(2 * LU_RANK_TASKS * n, sizeof(double))};
    double min = INFINITY;
    for (size_t k = 0; k < n; k++) {
        pivot_counts.largest = fmax(pivot_counts.largest, magnitude(job, k, k));
        min = fmin(min, magnitude(job, k, k));
    }
    double scale = fmax(1, pivot_counts.largest);
    if (min < SAFE_PIVOT * scale && may_have_underflowed(job, DBL_MIN * scale))
        ant_app_refuse("the pivots go from %g down to %g, where underflow may have changed them; "
                       "scale the rows and columns nearer to 1",
                       pivot_counts.largest, min);

    ant_fork(ANT_ALL_CLUSTERS, count_pivots, &pivot_counts, LU_RANK_TASKS);
    size_t rank = ant_atomic_load(&pivot_counts.rank);
    if (rank < n) {
        ant_result_integer("singular", 1);
        ant_result_integer("rank", (int64_t)rank);
        ant_result_integer("sign", 0);
        return;
    }
    double sum = 0;
    for (size_t k = 0; k < n; k++)
        sum += log(magnitude(job, k, k));
    ant_result_integer("sign", ant_atomic_load(&pivot_counts.flips) % 2 ? -1 : 1);
    ant_result_real("log_abs_det", sum);
}
