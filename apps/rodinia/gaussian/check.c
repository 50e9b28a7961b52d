/* Puts x into every equation. The units of equations and unknowns must not matter, so all is
 * measured as if each row of A, and then each column, were scaled to a largest entry of 1. */
#include <float.h>
#include <math.h>

#include "apps/helpers/reduce.h"
#include "apps/rodinia/gaussian/gaussian.h"

struct checker {
    struct gaussian job;
    double *row_scales, *column_sizes;
};

static void measure_row(void *argument, size_t i) {
    const struct checker *checker = argument;
    const double *row = checker->job.a + i * checker->job.n;
    double largest = DBL_MIN;
    for (size_t j = 0; j < checker->job.n; j++)
        largest = max_or_nan(largest, fabs(row[j]));
    checker->row_scales[i] = 1 / largest;
}

static void measure_column(void *argument, size_t j) {
    const struct checker *checker = argument;
    size_t n = checker->job.n;
    double largest = 0;
    for (size_t i = 0; i < n; i++)
        largest = max_or_nan(largest, fabs(checker->job.a[i * n + j]) * checker->row_scales[i]);
    checker->column_sizes[j] = largest;
}

static struct totals residual_of(const void *context, size_t i) {
    const struct checker *checker = context;
    const double *row = checker->job.a + i * checker->job.n;
    double scale = checker->row_scales[i], rest = checker->job.b[i] * scale;
    for (size_t j = 0; j < checker->job.n; j++)
        rest -= row[j] * scale * checker->job.x[j];
    return (struct totals){.max = fabs(rest)};
}

/* An estimate of the scaled inverse's norm. */
static double condition_of(const struct checker *checker) {
    double largest = 0;
    for (size_t probe = 0; probe < GAUSSIAN_PROBES; probe++) {
        double norm = 0;
        for (size_t j = 0; j < checker->job.n; j++)
            norm = hypot(norm, checker->column_sizes[j] *
                                   checker->job.probes[j * GAUSSIAN_PROBES + probe]);
        largest = max_or_nan(largest, norm);
    }
    return isnan(largest) ? INFINITY : largest;
}

bool gaussian_check(const struct gaussian *job) {
    size_t n = job->n;
    double *vectors = ant_app_alloc(2 * n, sizeof(double));
    struct checker checker = {*job, vectors, vectors + n};
    ant_fork(ANT_ALL_CLUSTERS, measure_row, &checker, n);
    ant_fork(ANT_ALL_CLUSTERS, measure_column, &checker, n);

    /* Rounding seldom leaves a singular matrix a pivot of 0, and the huge x has a small residual.
     */
    double tolerance = 16 * (double)n * DBL_EPSILON, condition = condition_of(&checker);
    if (condition * tolerance >= 1)
        ant_app_refuse("the matrix is singular to working precision: its condition is about %.0e, "
                       "and the limit for n=%zu is %.0e; either the system has no unique solution, "
                       "or its unknowns need more similar units",
                       condition, n, 1 / tolerance);

    double sum = 0, norm = 0, size = DBL_MIN;
    for (size_t j = 0; j < n; j++) {
        sum += job->x[j];
        norm = hypot(norm, job->x[j]);
        size += checker.column_sizes[j] * fabs(job->x[j]);
    }
    if (!isfinite(size + norm + sum))
        ant_app_refuse("the solution overflows; scale b down");
    double residual = parallel_reduce(residual_of, &checker, n).max / size;
    ant_result_real("x_sum", sum);
    ant_result_real("x_norm", norm);
    ant_result_real("condition", condition);
    ant_result_real("residual", residual);
    return residual <= tolerance;
}
