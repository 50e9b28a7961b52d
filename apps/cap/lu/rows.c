/* A cluster's rows, resident and streamed. Each hart sweeps a slice of the columns, and moves that
 * slice of the streamed rows itself, so harts do not wait for each other within a sweep. */
#include "apps/cap/lu/kernel.h"

enum { NARROW_SLICE = 16 }; /* columns: two cache lines */

/* These two give the own rows that are not above row `k` of the matrix. */
static struct range streamed_rows(const struct lu_part *part, size_t k) {
    return (struct range){smaller(lu_own_from(part, k), part->first_resident),
                          part->first_resident};
}

static struct range resident_rows(const struct lu_part *part, size_t k) {
    return (struct range){larger(lu_own_from(part, k), part->first_resident), part->rows};
}

static size_t index_in_dram(const struct lu_part *part, size_t own, size_t column) {
    return lu_matrix_row(part, own) * part->job.n + column;
}

double *lu_cell(const struct lu_part *part, size_t own, size_t column) {
    if (own < part->first_resident)
        return part->job.factors + index_in_dram(part, own, column);
    return part->resident + (own - part->first_resident) * (part->job.n - part->base) +
           (column - part->base);
}

static struct lu_tile resident_tile(const struct lu_part *part, struct range rows,
                                    struct range columns) {
    return (struct lu_tile){lu_cell(part, rows.first, columns.first), part->job.n - part->base,
                            rows, columns};
}

static void fetch(const struct lu_part *part, ant_dma_t *dma, const struct lu_tile *tile,
                  const double *matrix) {
    ant_dma_start_strided(dma, tile->cells, tile->stride * sizeof(double),
                          matrix + index_in_dram(part, tile->rows.first, tile->columns.first),
                          part->clusters * part->job.n * sizeof(double),
                          extent_of(tile->columns) * sizeof(double), extent_of(tile->rows));
}

static void store(const struct lu_part *part, ant_dma_t *dma, const struct lu_tile *tile) {
    ant_dma_start_strided(
        dma, part->job.factors + index_in_dram(part, tile->rows.first, tile->columns.first),
        part->clusters * part->job.n * sizeof(double), tile->cells, tile->stride * sizeof(double),
        extent_of(tile->columns) * sizeof(double), extent_of(tile->rows));
}

static struct lu_tile all_resident(const struct lu_part *part) {
    return resident_tile(part, resident_rows(part, 0), (struct range){part->base, part->job.n});
}

void lu_load(struct lu_part *part, const double *matrix, size_t k) {
    size_t remaining = part->rows - lu_own_from(part, k);
    part->first_resident = part->rows - smaller(remaining, part->capacity / (part->job.n - k));
    part->base = k;
    if (part->first_resident == part->rows)
        return;
    struct lu_tile all = all_resident(part);
    ant_dma_t dma;
    fetch(part, &dma, &all, matrix);
    ant_dma_wait(&dma);
}

void lu_unload(const struct lu_part *part) {
    if (part->first_resident == part->rows)
        return;
    struct lu_tile all = all_resident(part);
    ant_dma_t dma;
    store(part, &dma, &all);
    ant_dma_wait(&dma);
}

static double *buffer(const struct lu_part *part, size_t hart, size_t index) {
    return part->buffers + (hart * LU_BUFFERS + index) * part->buffer_cells;
}

/* Below a pivot of zero there are only zeros. */
static double multiplier_of(double cell, double pivot) {
    return pivot == 0 ? 0 : cell / pivot;
}

static void divide_streamed(const struct lu_part *part, size_t k, struct range rows,
                            double *spare) {
    size_t column = part->swaps[k].at[LU_COLUMN];
    struct lu_tile chosen = {part->multipliers + rows.first, 1, rows, {column, column + 1}};
    struct lu_tile displaced = {spare, 1, rows, {k, k + 1}};
    ant_dma_t dmas[2];
    fetch(part, &dmas[0], &chosen, part->job.factors);
    fetch(part, &dmas[1], &displaced, part->job.factors);
    ant_dma_wait(&dmas[0]);
    for (size_t i = 0; i < extent_of(rows); i++)
        chosen.cells[i] = multiplier_of(chosen.cells[i], part->pivot_row[k]);
    ant_dma_wait(&dmas[1]);

    displaced.columns = chosen.columns;
    chosen.columns = (struct range){k, k + 1};
    store(part, &dmas[0], &chosen);
    if (column != k)
        store(part, &dmas[1], &displaced);
    ant_dma_wait(&dmas[0]);
    ant_dma_wait(&dmas[1]);
}

void lu_divide(const struct lu_part *part, size_t k, size_t hart) {
    struct range rows =
        nth_part((struct range){lu_own_from(part, k + 1), part->rows}, hart, part->harts);
    struct range streamed = {rows.first, smaller(rows.end, part->first_resident)};
    if (streamed.first < streamed.end)
        divide_streamed(part, k, streamed, buffer(part, hart, 0));

    size_t offset = part->swaps[k].at[LU_COLUMN] - k;
    for (size_t own = larger(rows.first, part->first_resident); own < rows.end; own++) {
        double *cells = lu_cell(part, own, k);
        double multiplier = multiplier_of(cells[offset], part->pivot_row[k]);
        cells[offset] = cells[0];
        cells[0] = part->multipliers[own] = multiplier;
    }
}

static void update_resident(const struct lu_part *part, struct range rows, struct range columns,
                            struct lu_candidate *best) {
    if (!extent_of(rows))
        return;
    struct lu_tile tile = resident_tile(part, rows, columns);
    lu_update(part, &tile, best);
}

/* Some resident rows go before each streamed chunk, so that there is work while it travels. */
static void update_mixed(const struct lu_part *part, const double *matrix, struct range streamed,
                         struct range resident, struct range columns, size_t hart,
                         struct lu_candidate *best) {
    size_t chunks = divide_up(extent_of(streamed), part->buffer_cells / extent_of(columns));
    struct lu_tile tiles[LU_BUFFERS];
    ant_dma_t dmas[LU_BUFFERS] = {0};
    size_t now = 0;

    for (size_t fetched = 0; fetched <= chunks; fetched++) {
        size_t next = now + 1 < LU_BUFFERS ? now + 1 : 0;
        if (fetched < chunks) {
            ant_dma_wait(&dmas[next]); /* for the store of the chunk that last had this buffer */
            tiles[next] = (struct lu_tile){buffer(part, hart, next), extent_of(columns),
                                           nth_part(streamed, fetched, chunks), columns};
            fetch(part, &dmas[next], &tiles[next], matrix);
        }
        if (fetched) {
            ant_dma_wait(&dmas[now]);
            lu_update(part, &tiles[now], best);
            store(part, &dmas[now], &tiles[now]);
        }
        update_resident(part, nth_part(resident, fetched, chunks + 1), columns, best);
        now = next;
    }
    for (size_t i = 0; i < LU_BUFFERS; i++)
        ant_dma_wait(&dmas[i]);
}

/* Where a cluster's memory is cached, narrow slices would have several harts write each line. */
static bool divides_by_rows(const struct lu_part *part, struct range rows, struct range columns) {
    return extent_of(columns) < NARROW_SLICE * part->harts && extent_of(rows) == extent_of(columns);
}

void lu_sweep(const struct lu_part *part, const double *matrix, size_t k, size_t hart) {
    struct range columns = {k, part->job.n};
    struct range streamed = streamed_rows(part, k);
    struct range resident = resident_rows(part, k);
    struct lu_candidate best = lu_no_candidate(part);
    if (divides_by_rows(part, resident, columns))
        resident = nth_part(resident, hart, part->harts);
    else
        columns = nth_part(columns, hart, part->harts);

    if (extent_of(columns) && extent_of(streamed))
        update_mixed(part, matrix, streamed, resident, columns, hart, &best);
    else if (extent_of(columns))
        update_resident(part, resident, columns, &best);
    part->bests[hart] = best;
}
