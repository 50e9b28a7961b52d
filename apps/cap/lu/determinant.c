/* What the factors say about the matrix, and when they can be believed.
 *
 * Rounding seldom leaves a singular matrix a pivot of exactly zero, and a small pivot may only mean
 * that its row or column is in small units. So each is judged by the scales of its own two. */
#include <float.h>
#include <math.h>

#include "apps/cap/lu/lu.h"

/* Above this, what underflow loses is less than what rounding does. */
#define SMALLEST_SCALE 1e-305

static double greater(double a, double b) {
    return a > b ? a : b;
}

static void scale_row(void *argument, size_t i) {
    const struct lu *job = argument;
    double scale = 0;
    for (size_t j = 0; j < job->n; j++) {
        double cell = job->matrix[i * job->n + j];
        if (!isfinite(cell))
            ant_app_refuse("row %zu, column %zu is not a finite number", i + 1, j + 1);
        scale = greater(scale, fabs(cell));
    }
    job->row_scales[i] = scale;
}

static void scale_column(void *argument, size_t j) {
    const struct lu *job = argument;
    double scale = 0;
    for (size_t i = 0; i < job->n; i++) {
        double cell = fabs(job->matrix[i * job->n + j]);
        if (cell != 0) /* the quotient may underflow, but the column is not empty */
            scale = greater(scale, greater(cell / job->row_scales[i], DBL_MIN));
    }
    job->column_scales[j] = scale;
}

void lu_find_scales(const struct lu *job) {
    ant_fork(ANT_ALL_CLUSTERS, scale_row, (void *)job, job->n);
    ant_fork(ANT_ALL_CLUSTERS, scale_column, (void *)job, job->n);

    double largest = 0;
    double least_row = DBL_MAX;
    double least_column = 1;
    for (size_t i = 0; i < job->n; i++) {
        largest = greater(largest, job->row_scales[i]);
        if (job->row_scales[i] != 0 && job->row_scales[i] < least_row)
            least_row = job->row_scales[i];
        if (job->column_scales[i] != 0 && job->column_scales[i] < least_column)
            least_column = job->column_scales[i];
    }
    if (least_row < largest * SMALLEST_SCALE || least_column < SMALLEST_SCALE)
        ant_app_refuse("its rows or columns differ in magnitude by more than %g, so the factors "
                       "could underflow; scale them",
                       1 / SMALLEST_SCALE);
    if (least_row * least_column < SMALLEST_SCALE)
        ant_app_refuse("the factors could underflow, being near %g or less; scale the matrix up",
                       SMALLEST_SCALE);
}

struct census {
    const struct lu *job;
    ant_atomic_t rank, flips;
};

/* Whether pivot k is more than the rounding errors of its row and column, and of its own sum. */
static bool is_significant(const struct lu *job, size_t k) {
    size_t n = job->n;
    const uint32_t *at = job->pivots[k].at;
    double error = DBL_EPSILON * job->row_scales[at[LU_ROW]] * job->column_scales[at[LU_COLUMN]];
    for (size_t j = 0; j < k; j++)
        error =
            greater(error, DBL_EPSILON * fabs(job->factors[k * n + j] * job->factors[j * n + k]));
    return fabs(job->factors[k * n + k]) > (double)(4 * n) * error;
}

/* The sign flips with each negative pivot, and with each pair of rows or columns out of order. */
static void count_pivot(void *argument, size_t k) {
    struct census *census = argument;
    const struct lu *job = census->job;
    size_t flips = job->factors[k * job->n + k] < 0;
    for (size_t j = 0; j < k; j++)
        for (int axis = LU_ROW; axis <= LU_COLUMN; axis++)
            flips += job->pivots[j].at[axis] > job->pivots[k].at[axis];
    ant_atomic_add(&census->flips, flips);
    ant_atomic_add(&census->rank, is_significant(job, k));
}

void lu_report_determinant(const struct lu *job) {
    struct census census = {.job = job};
    ant_fork(ANT_ALL_CLUSTERS, count_pivot, &census, job->n);
    size_t rank = ant_atomic_load(&census.rank);
    if (rank < job->n) {
        ant_result_integer("singular", 1);
        ant_result_integer("rank", (int64_t)rank);
        ant_result_integer("sign", 0);
        return;
    }
    double sum = 0;
    for (size_t k = 0; k < job->n; k++)
        sum += log(fabs(job->factors[k * job->n + k]));
    ant_result_integer("sign", ant_atomic_load(&census.flips) % 2 ? -1 : 1);
    ant_result_real("log_abs_det", sum);
}
