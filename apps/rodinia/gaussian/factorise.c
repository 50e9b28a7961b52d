/* Factorises a panel in Crout's order, so that each entry is written once. Each hart has a share of
 * the rows. For each column, it brings its entries up to date and offers the largest; then the
 * harts share out the winner's row, which becomes a row of the diagonal block. */
#include <math.h>
#include <string.h>

#include "apps/rodinia/gaussian/kernel.h"

#define INLINE static inline __attribute__((always_inline))

struct work {
    struct solver *solver;
    panel_row_t *diagonal; /* kept apart until the end, for its rows are still being displaced */
};

/* Finishes column k - 1 of L, and searches column k. A constant k keeps U's column in registers. */
INLINE struct candidate sweep(const struct work *work, struct range rows, size_t k) {
    panel_row_t *panel = work->solver->panel;
    double upper[WIDTH], reciprocal = k ? 1 / work->diagonal[k - 1][k - 1] : 0;
#pragma GCC unroll 16
    for (size_t t = 0; t < k % WIDTH; t++)
        upper[t] = work->diagonal[t][k];

    uint64_t largest = 0;
    panel_row_t *best = panel + rows.first;
    for (panel_row_t *row = best, *end = panel + rows.end; row < end; row++) {
        if (k)
            (*row)[k - 1] *= reciprocal;
        if (k == WIDTH)
            continue;
        union {
            double value;
            uint64_t bits;
        } entry = {(*row)[k]};
#pragma GCC unroll 16
        for (size_t t = 0; t < k; t++)
            entry.value = __builtin_fma(-(*row)[t], upper[t], entry.value);
        (*row)[k] = entry.value;
        if (__builtin_expect(entry.bits << 1 > largest, false)) {
            largest = entry.bits << 1;
            best = row;
        }
    }
    return (struct candidate){largest, (size_t)(best - panel)};
}

_Static_assert(WIDTH == 16, "there is a case for each column");

static struct candidate sweep_column(const struct work *work, struct range rows, size_t k) {
    /* clang-format off */
#define CASE(k) case k: return sweep(work, rows, k);
    switch (k) {
        CASE(0) CASE(1) CASE(2)  CASE(3)  CASE(4)  CASE(5)  CASE(6)  CASE(7)
        CASE(8) CASE(9) CASE(10) CASE(11) CASE(12) CASE(13) CASE(14) CASE(15)
        default: return sweep(work, rows, WIDTH);
    }
    /* clang-format on */
}

/* A tie goes to the first row. */
static size_t choose_pivot(const struct solver *solver, size_t k, size_t harts) {
    const struct candidate *best = solver->candidates;
    uint64_t largest = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < harts; i++)
        if (__builtin_expect(solver->candidates[i].magnitude > largest, false)) {
            best = &solver->candidates[i];
            largest = best->magnitude;
        }
    double pivot = largest ? solver->panel[best->row][k] : 0;
    size_t column = solver->index * WIDTH + k + 1;
    if (!isfinite(pivot))
        ant_app_refuse("the elimination overflows in column %zu; APP=lu has complete pivoting",
                       column);
    if (!isnormal(pivot))
        ant_app_refuse("the matrix is singular, so the system has no unique solution: column %zu "
                       "has no pivot",
                       column);
    return best->row;
}

static void take_pivot_row(const struct work *work, const double *row, size_t k,
                           struct range columns) {
    for (size_t j = columns.first; j < columns.end; j++) {
        double entry = row[j];
        for (size_t t = 0; j > k && t < k; t++)
            entry = __builtin_fma(-row[t], work->diagonal[t][j], entry);
        work->diagonal[k][j] = entry;
    }
}

static void factorise(void *argument) {
    const struct work *work = argument;
    struct solver *solver = work->solver;
    size_t hart = ant_hart_in_cluster(), harts = ant_cluster_harts(ant_cluster());
    size_t top = solver->index * WIDTH;
    struct range mine = nth_part((struct range){top, solver->rows}, hart, harts);
    struct range columns = hart_share(WIDTH);

    for (size_t k = 0; k < WIDTH; k++) {
        solver->candidates[hart] = sweep_column(work, mine, k);
        ant_cluster_barrier();
        size_t pivot = choose_pivot(solver, k, harts);
        take_pivot_row(work, solver->panel[pivot], k, columns);
        ant_cluster_barrier();

        if (mine.first <= pivot && pivot < mine.end) {
            solver->pivots[k] = (uint32_t)pivot;
#pragma GCC unroll 16
            for (size_t j = 0; j < WIDTH; j++)
                solver->panel[pivot][j] = solver->panel[top + k][j];
        }
        mine.first = larger(mine.first, top + k + 1);
    }
    sweep_column(work, mine, WIDTH);
}

void gaussian_factorise(struct solver *solver) {
    struct work work = {solver, solver->buffers}; /* which are idle now */
    ant_on_cluster(factorise, &work);
    memcpy(solver->panel + solver->index * WIDTH, work.diagonal, WIDTH * sizeof(panel_row_t));
}
