/* Checks that the factors multiply to the matrix, and that the pivots were the right ones.
 *
 * The first compares A x with L (U x) for a random x, row by row. For the second, no entry of L
 * may exceed 1 nor one of U its pivot, and some entries of each row go through all steps again. */
#include <float.h>
#include <math.h>

#include "apps/cap/lu/lu.h"
#include "apps/helpers/share.h"

enum { SAMPLE = 16, SEED = 0x4c55 };

/* A sum, and that of its terms' magnitudes, which bounds its rounding error. */
struct sum {
    double value, size;
};

struct checker {
    struct lu job;
    double unit; /* A and U are multiplied by it, so that no sum overflows */
    double *x;
    struct sum *ux;
    double *residuals;
    ant_atomic_t wrong;
};

static bool is_permutation(const struct lu *job, enum lu_axis axis) {
    bool *seen = ant_app_alloc(job->n, sizeof *seen);
    for (size_t i = 0; i < job->n; i++)
        seen[i] = false;
    for (size_t k = 0; k < job->n; k++) {
        uint32_t index = job->pivots[k].at[axis];
        if (index >= job->n || seen[index])
            return false;
        seen[index] = true;
    }
    return true;
}

/* A power of two, which rounds nothing. */
static double unit_for(double largest) {
    return isnormal(largest) ? ldexp(1, -ilogb(largest)) : 1;
}

static double permuted(const struct lu *job, size_t i, size_t j) {
    return job->matrix[job->pivots[i].at[LU_ROW] * job->n + job->pivots[j].at[LU_COLUMN]];
}

static void multiply_by_u(void *argument, size_t i) {
    struct checker *checker = argument;
    const double *row = checker->job.factors + i * checker->job.n;
    struct sum sum = {0};
    bool right = true;
    for (size_t j = i; j < checker->job.n; j++) {
        double term = row[j] * checker->unit * checker->x[j];
        sum.value += term;
        sum.size += fabs(term);
        right &= fabs(row[j]) <= fabs(row[i]);
    }
    checker->ux[i] = sum;
    if (!right)
        ant_atomic_add(&checker->wrong, 1);
}

static void multiply_by_l(void *argument, size_t i) {
    struct checker *checker = argument;
    const double *row = checker->job.factors + i * checker->job.n;
    struct sum sum = checker->ux[i];
    bool right = true;
    for (size_t j = 0; j < i; j++) {
        sum.value += row[j] * checker->ux[j].value;
        sum.size += fabs(row[j]) * checker->ux[j].size;
        right &= fabs(row[j]) <= 1;
    }
    for (size_t j = 0; j < checker->job.n; j++)
        sum.value -= permuted(&checker->job, i, j) * checker->unit * checker->x[j];
    checker->residuals[i] = sum.value == 0 ? 0 : fabs(sum.value) / sum.size;
    if (!right || !(checker->residuals[i] <= 4 * (double)checker->job.n * DBL_EPSILON))
        ant_atomic_add(&checker->wrong, 1);
}

/* Whether entry (i, j) was no larger than each earlier pivot, and ended as the factors have it. */
static bool replays(const struct lu *job, size_t i, size_t j) {
    const struct lu_place *pivots = job->pivots;
    const double *factors = job->factors;
    size_t n = job->n;
    double value = permuted(job, i, j);
    for (size_t k = 0;; k++) {
        double pivot = factors[k * n + k];
        if (fabs(value) > fabs(pivot))
            return false;
        if (fabs(value) == fabs(pivot) &&
            (i != k ? pivots[i].at[LU_ROW] < pivots[k].at[LU_ROW]
                    : pivots[j].at[LU_COLUMN] < pivots[k].at[LU_COLUMN]))
            return false;
        if (k == i)
            return factors[i * n + j] == value;
        if (k == j)
            return factors[i * n + j] == (value == 0 ? 0 : value / pivot);
        value -= factors[i * n + k] * factors[k * n + j];
    }
}

static void replay_row(void *argument, size_t i) {
    struct checker *checker = argument;
    size_t n = checker->job.n;
    bool right = replays(&checker->job, i, i);
    for (size_t draw = 0; draw < smaller(SAMPLE, n); draw++)
        right &= replays(&checker->job, i, (size_t)((ant_random(SEED, n + i) + draw) % n));
    if (!right)
        ant_atomic_add(&checker->wrong, 1);
}

bool lu_check(const struct lu *job) {
    if (!is_permutation(job, LU_ROW) || !is_permutation(job, LU_COLUMN))
        return false;
    size_t n = job->n;
    struct checker checker = {.job = *job,
                              .unit = unit_for(job->factors[0]),
                              .x = ant_app_alloc(n, sizeof *checker.x),
                              .ux = ant_app_alloc(n, sizeof *checker.ux),
                              .residuals = ant_app_alloc(n, sizeof *checker.residuals)};
    for (size_t j = 0; j < n; j++)
        checker.x[j] = 1 + (double)(ant_random(SEED, j) >> 12) * 0x1p-52;
    ant_fork(ANT_ALL_CLUSTERS, multiply_by_u, &checker, n);
    ant_fork(ANT_ALL_CLUSTERS, multiply_by_l, &checker, n);
    ant_fork(ANT_ALL_CLUSTERS, replay_row, &checker, n);

    ant_app_sampled((double)smaller(SAMPLE, n) / (double)n);

    double residual = 0;
    for (size_t i = 0; i < n; i++)
        if (checker.residuals[i] > residual)
            residual = checker.residuals[i];
    lu_report_determinant(job);
    ant_result_real("residual", residual);
    ant_result_crc32("crc32", job->pivots, n * sizeof *job->pivots);
    return ant_atomic_load(&checker.wrong) == 0;
}
