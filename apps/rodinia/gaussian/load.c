/* Scaling: each equation is multiplied by the power of two that brings its largest coefficient to
 * between 1 and 2. That rounds nothing, and keeps an equation's units from choosing the pivots. */
#include <float.h>
#include <math.h>

#include "apps/helpers/collective.h"
#include "apps/helpers/random.h"
#include "apps/helpers/reader.h"
#include "apps/rodinia/gaussian/kernel.h"

enum { CHUNK = 256, PROBE_SEED = 0x4745 };

/* At least the smallest normal number, whose reciprocal is finite. */
static double largest_in(struct reader *row) {
    double largest = DBL_MIN;
    for (reader_start(row); reader_next(row);) {
        const double *entries = row->chunk;
        size_t count = extent_of(row->now);
#pragma GCC unroll 8
        for (size_t j = 0; j < count; j++)
            if (__builtin_expect(fabs(entries[j]) > largest, false))
                largest = fabs(entries[j]);
    }
    return largest;
}

static void scale_share(void *argument) {
    const struct solver *solver = argument;
    size_t n = solver->job.n;
    struct range mine = share_of(n, ant_hart(), 1, ant_harts());
    struct reader row = {.row_size = sizeof(double), {0, n}, CHUNK};
    reader_open(&row);
    for (size_t i = mine.first; i < mine.end; i++) {
        row.from = solver->job.a + i * n;
        double scale = ldexp(1, -ilogb(largest_in(&row)));
        ant_dma_copy(solver->all_scales + i, &scale, sizeof scale);
    }
    reader_close(&row);
}

void gaussian_find_scales(struct solver *solver) {
    ant_on_cluster(scale_share, solver);
    leaders_barrier();
}

static void prepare_columns(void *argument) {
    const struct solver *solver = argument;
    size_t n = solver->job.n, first = solver->index * WIDTH;
    struct range mine = hart_share(solver->rows);
    for (size_t i = mine.first; i < mine.end; i++) {
        double *row = solver->panel[i];
        for (size_t j = i < n ? n - first : 0; j < WIDTH; j++)
            row[j] = first + j == i;
        double scale = i < n ? solver->scales[i] : 1;
#pragma GCC unroll 16
        for (size_t j = 0; j < WIDTH; j++)
            row[j] *= scale;
    }
}

static void prepare_right_sides(void *argument) {
    const struct solver *solver = argument;
    struct range mine = hart_share(solver->rows);
    for (size_t i = mine.first; i < mine.end; i++) {
        double *row = solver->panel[i];
        row[0] = i < solver->job.n ? row[0] * solver->scales[i] : 0;
        for (size_t j = 1; j < RIGHT_SIDES; j++)
            row[j] = 2 * random_double(PROBE_SEED, i * RIGHT_SIDES + j) - 1;
    }
}

void gaussian_prefetch(struct solver *solver, size_t index) {
    size_t n = solver->job.n, first = index * WIDTH;
    if (index < solver->panels)
        ant_dma_start_strided(&solver->next_dma, solver->next, sizeof(panel_row_t),
                              solver->job.a + first, n * sizeof(double),
                              smaller(n - first, WIDTH) * sizeof(double), n);
    else if (index == solver->panels)
        ant_dma_start_strided(&solver->next_dma, solver->next, sizeof(panel_row_t), solver->job.b,
                              sizeof(double), sizeof(double), n);
}

void gaussian_load(struct solver *solver) {
    panel_row_t *fetched = solver->next;
    solver->next = solver->panel;
    solver->panel = fetched;
    ant_dma_wait(&solver->next_dma);
    ant_on_cluster(solver->index < solver->panels ? prepare_columns : prepare_right_sides, solver);
}
