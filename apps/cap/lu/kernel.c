/* The steps of the elimination.
 *
 * There is no master. Each cluster posts its best candidate in DRAM, together with that candidate's
 * row; after one barrier, each finds the same winner and fetches its row. Rows go by way of DRAM
 * because it serves many clusters at once, where the owner's port would serve one at a time. */
#include <math.h>

#include "apps/cap/lu/kernel.h"

enum {
    BUFFER_CELLS = 256, /* enough to make up for the start of a transfer */
    BUFFERS_PART = 8,   /* of the free scratch, which they exceed only to hold a row */
    RELOAD_PART = 8,    /* scratch is packed anew when rows have shrunk by this part */
};

/* Steps use two of these in turn, since a cluster may post while another is still fetching. */
struct exchange {
    struct lu_candidate *posted; /* by cluster */
    double *rows;                /* likewise */
    double *displaced;           /* row k, which moves to where the pivot's was */
};

uint64_t lu_exchange_size(uint64_t n, uint64_t clusters) {
    return 2 * (clusters * sizeof(struct lu_candidate) + (clusters + 1) * n * sizeof(double));
}

static struct exchange exchange_of(const struct lu_part *part, size_t k) {
    struct lu_candidate *posted = part->job.exchange;
    double *rows = (double *)(posted + 2 * part->clusters);
    rows += k % 2 * (part->clusters + 1) * part->job.n;
    return (struct exchange){posted + k % 2 * part->clusters, rows,
                             rows + part->clusters * part->job.n};
}

static const struct lu_candidate *best_of(const struct lu_part *part,
                                          const struct lu_candidate *candidates, size_t count) {
    const struct lu_candidate *best = candidates;
    for (const struct lu_candidate *next = best + 1; next < candidates + count; next++)
        if (next->magnitude >= best->magnitude && lu_beats(part, next, best))
            best = next;
    return best;
}

/* Where a row of the matrix is from column `k` on, or NULL if it is another cluster's. */
static double *if_own(const struct lu_part *part, size_t row, size_t k) {
    size_t own = row / part->clusters;
    return lu_matrix_row(part, own) == row ? lu_cell(part, own, k) : NULL;
}

static void post(const struct lu_part *part, size_t k) {
    size_t n = part->job.n;
    size_t size = (n - k) * sizeof(double);
    struct exchange exchange = exchange_of(part, k);
    const struct lu_candidate *best = best_of(part, part->bests, part->harts);
    const double *top = if_own(part, k, k);
    ant_dma_t post_dma, row = {0};

    ant_dma_start(&post_dma, &exchange.posted[part->cluster], best, sizeof *best);
    if (best->place.at[LU_ROW] < n)
        ant_dma_start(&row, exchange.rows + part->cluster * n,
                      if_own(part, best->place.at[LU_ROW], k), size);
    if (top)
        ant_dma_copy(exchange.displaced, top, size);
    ant_dma_wait(&post_dma);
    ant_dma_wait(&row);
}

static void record(const struct lu_part *part, size_t k, struct lu_place place) {
    part->swaps[k] = place;
    for (int axis = LU_ROW; axis <= LU_COLUMN; axis++) {
        uint32_t origin = part->origins[place.at[axis]].at[axis];
        part->origins[place.at[axis]].at[axis] = part->origins[k].at[axis];
        part->origins[k].at[axis] = origin;
    }
}

/* Fetches the pivot's row and swaps it with row k. `row_store` is left to finish that. */
static void choose_pivot(const struct lu_part *part, size_t k, ant_dma_t *row_store) {
    size_t size = (part->job.n - k) * sizeof(double);
    struct exchange exchange = exchange_of(part, k);
    ant_dma_copy(part->posted, exchange.posted, part->clusters * sizeof *part->posted);
    const struct lu_candidate *winner = best_of(part, part->posted, part->clusters);
    struct lu_place place = winner->place;

    ant_dma_t row;
    ant_dma_start(&row, part->pivot_row + k,
                  exchange.rows + (size_t)(winner - part->posted) * part->job.n, size);
    record(part, k, place);
    double *top = if_own(part, k, k);
    double *vacated = if_own(part, place.at[LU_ROW], k);
    if (vacated && vacated != top)
        ant_dma_copy(vacated, exchange.displaced, size);
    ant_dma_wait(&row);

    lu_swap(&part->pivot_row[k], &part->pivot_row[place.at[LU_COLUMN]]);
    /* Whatever overflows is the next pivot, so no NaN can come of it first. */
    if (isinf(part->pivot_row[k]))
        ant_app_refuse("the factors overflow at step %zu; scale the matrix down", k + 1);
    if (top)
        ant_dma_start(row_store, top, part->pivot_row + k, size);
}

/* As rows get shorter, more of them fit. */
static void reload_if_due(struct lu_part *part, size_t k) {
    if (k - part->base > (part->job.n - part->base) / RELOAD_PART &&
        lu_own_from(part, k) < part->first_resident) {
        lu_unload(part);
        lu_load(part, part->job.factors, k);
    }
}

static void factorise(void *argument) {
    struct lu_part *part = argument;
    size_t hart = ant_hart_in_cluster();
    size_t n = part->job.n;
    bool leads = hart == 0;
    ant_dma_t row_store = {0};

    /* With multipliers of zero, a sweep only searches. */
    lu_sweep(part, part->job.matrix, 0, hart);
    ant_cluster_barrier();
    for (size_t k = 0; k < n; k++) {
        if (leads) {
            reload_if_due(part, k);
            post(part, k);
        }
        ant_barrier();
        if (leads)
            choose_pivot(part, k, &row_store);
        ant_cluster_barrier();
        lu_divide(part, k, hart);
        ant_cluster_barrier();
        lu_sweep(part, part->job.factors, k + 1, hart);
        ant_dma_wait(&row_store);
        ant_cluster_barrier();
    }
    if (leads)
        lu_unload(part);
    ant_barrier();
    lu_reorder(part, hart);
}

static double *zeros(size_t count) {
    double *vector = ant_app_scratch(count * sizeof *vector);
    for (size_t i = 0; i < count; i++)
        vector[i] = 0;
    return vector;
}

static void allocate(struct lu_part *part) {
    size_t n = part->job.n;
    part->pivot_row = zeros(n + part->rows);
    part->multipliers = part->pivot_row + n;
    part->origins = ant_app_scratch((2 * n + 1) * sizeof *part->origins);
    part->swaps = part->origins + n + 1;
    part->bests = ant_app_scratch((part->harts + part->clusters) * sizeof *part->bests);
    part->posted = part->bests + part->harts;
    for (uint32_t i = 0; i <= n; i++)
        part->origins[i] = (struct lu_place){{i, i}};

    size_t room = ant_heap_info(ANT_CLUSTER).available / sizeof(double);
    size_t buffers = LU_BUFFERS * part->harts;
    part->buffer_cells =
        larger(divide_up(n, part->harts), smaller(BUFFER_CELLS, room / BUFFERS_PART / buffers));
    size_t buffered = buffers * part->buffer_cells;
    if (part->job.variant == LU_RESIDENT)
        part->capacity = smaller(part->rows * n, room - smaller(room, buffered));
    part->buffers = ant_app_scratch((buffered + part->capacity) * sizeof(double));
    part->resident = part->buffers + buffered;
}

static void run_cluster(void *job) {
    struct lu_part *part = ant_app_scratch(sizeof *part);
    *part = (struct lu_part){.job = *(const struct lu *)job,
                             .cluster = ant_cluster(),
                             .clusters = ant_clusters(),
                             .harts = ant_cluster_harts(ant_cluster())};
    part->rows = lu_own_from(part, part->job.n);
    allocate(part);
    lu_load(part, part->job.matrix, 0);

    ant_on_cluster(factorise, part);
    if (part->cluster == 0)
        ant_dma_copy(part->job.pivots, part->origins, part->job.n * sizeof *part->origins);

    ant_free(part->buffers);
    ant_free(part->bests);
    ant_free(part->origins);
    ant_free(part->pivot_row);
    ant_free(part);
}

void lu_run(const struct lu *job) {
    ant_on_clusters(run_cluster, (void *)job);
}
