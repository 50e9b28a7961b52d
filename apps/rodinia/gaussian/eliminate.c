/* Applies finished panels to the cluster's own. They stream through scratch in chunks of rows:
 * while the harts work with one, DMA fetches the next.
 *
 * A step applies one panel, starting at its diagonal block. Elimination goes down L. Back
 * substitution goes up U, from the last panel to the first. */
#include "apps/helpers/tile.h"
#include "apps/rodinia/gaussian/kernel.h"

/* Nothing hides the fetch of a first chunk, so that is short. Each later one is GROWTH times as
 * long as the last: a row's arithmetic takes about that many times as long as its fetch. */
enum { FIRST_ROWS = 4 * WIDTH, GROWTH = 3 };

_Static_assert((int)RIGHT_SIDES == (int)TILE_SIDE, "the right-hand sides fill one column of tiles");

/* Counts other clusters' finished panels. Whoever finishes one has seen all before it, so the order
 * in which the posts arrive does not matter. */
static ANT_PER_CLUSTER ant_semaphore_t finished;

struct chunk {
    const struct solver *solver;
    size_t step, top;  /* `top` is the first row of the step's diagonal block */
    struct range rows; /* the chunk's */
    panel_row_t *factors;
    uint32_t pivots[WIDTH];
    ant_dma_t factors_dma, pivots_dma;
};

static bool goes_up(const struct chunk *chunk) {
    return chunk->step >= chunk->solver->panels;
}

static bool has_diagonal(const struct chunk *chunk) {
    return chunk->rows.first <= chunk->top && chunk->top < chunk->rows.end;
}

static bool ends_step(const struct chunk *chunk) {
    return goes_up(chunk) ? chunk->rows.first == 0 : chunk->rows.end == chunk->solver->rows;
}

static size_t columns_of(const struct solver *solver) {
    return solver->index < solver->panels ? WIDTH : RIGHT_SIDES;
}

/* ---- The harts' arithmetic ---- */

/* A column of the panel, beside the diagonal block, in registers. */
TILE_INLINE void substitute(double *column, const panel_row_t *diagonal, bool up) {
    double x[WIDTH];
#pragma GCC unroll 16
    for (size_t done = 0; done < WIDTH; done++) {
        size_t i = up ? WIDTH - 1 - done : done;
        x[i] = column[i * WIDTH];
#pragma GCC unroll 16
        for (size_t used = 0; used < done; used++) {
            size_t k = up ? WIDTH - 1 - used : used;
            x[i] = __builtin_fma(-diagonal[i][k], x[k], x[i]);
        }
        column[i * WIDTH] = x[i] = up ? x[i] / diagonal[i][i] : x[i];
    }
}

static void solve_diagonal(const struct chunk *chunk) {
    const panel_row_t *diagonal = chunk->factors + (chunk->top - chunk->rows.first);
    struct range mine = hart_share(columns_of(chunk->solver));
    for (size_t j = mine.first; j < mine.end; j++) {
        double *whole = (double *)chunk->solver->panel + j, *column = whole + chunk->top * WIDTH;
        if (goes_up(chunk)) {
            substitute(column, diagonal, true);
            continue;
        }
#pragma GCC unroll 16
        for (size_t i = 0; i < WIDTH; i++) {
            double *pivot = whole + (size_t)chunk->pivots[i] * WIDTH, displaced = column[i * WIDTH];
            column[i * WIDTH] = *pivot;
            *pivot = displaced;
        }
        substitute(column, diagonal, false);
    }
}

static __attribute__((noinline)) void update_tile(double *cells, const double *factors,
                                                  const double *solved) {
    double tile[TILE_CELLS];
    tile_load(tile, cells, WIDTH);
#pragma GCC unroll 16
    for (size_t k = 0; k < WIDTH; k++)
        tile_subtract(tile, factors + k, WIDTH, solved + k * WIDTH);
    tile_save(tile, cells, WIDTH);
}

static void apply(void *argument) {
    const struct chunk *chunk = argument;
    struct range rows = chunk->rows;
    if (has_diagonal(chunk)) {
        solve_diagonal(chunk);
        ant_cluster_barrier();
        rows = goes_up(chunk) ? (struct range){rows.first, chunk->top}
                              : (struct range){chunk->top + WIDTH, rows.end};
    }
    size_t columns = columns_of(chunk->solver), across = columns / TILE_SIDE;
    struct range tiles = hart_share(extent_of(rows) / TILE_SIDE * across);
    size_t y = rows.first + tiles.first / across * TILE_SIDE, x = tiles.first % across * TILE_SIDE;
    double *cells = (double *)(chunk->solver->panel + y);
    const double *factors = (double *)(chunk->factors + (y - chunk->rows.first));
    const double *solved = (double *)(chunk->solver->panel + chunk->top);
    for (size_t left = extent_of(tiles); left; left--) {
        update_tile(cells + x, factors, solved + x);
        x += TILE_SIDE;
        if (x == columns) {
            x = 0;
            cells += TILE_SIDE * WIDTH;
            factors += TILE_SIDE * WIDTH;
        }
    }
}

/* ---- The leader's stream ---- */

void gaussian_announce(struct solver *solver) {
    size_t waiting = smaller(ant_clusters() - 1, solver->panels - solver->index);
    for (size_t i = 1; i <= waiting; i++) { /* the next panel's cluster first */
        unsigned cluster = (unsigned)((solver->index + i) % ant_clusters());
        ant_semaphore_post(&ant_cluster_variable_in(finished, cluster), 1);
    }
    solver->arrived = solver->index + 1;
}

/* Whether the step's panel is finished. */
static bool is_ready(struct solver *solver, size_t step, bool wait) {
    if (step < solver->arrived || step >= solver->panels)
        return true;
    if (wait)
        ant_semaphore_wait(&ant_cluster_variable(finished));
    else if (!ant_semaphore_try_wait(&ant_cluster_variable(finished)))
        return false;
    solver->arrived++;
    return true;
}

/* `before` is the step's last chunk so far, if it has one. */
static void fetch(struct chunk *chunk, size_t step, const struct chunk *before, size_t max_rows) {
    const struct solver *solver = chunk->solver;
    chunk->step = step;
    size_t source = goes_up(chunk) ? 2 * solver->panels - 1 - step : step;
    size_t top = chunk->top = source * WIDTH, count = smaller(max_rows, solver->buffer_rows);
    if (goes_up(chunk)) {
        size_t end = before ? before->rows.first : top + WIDTH;
        chunk->rows = (struct range){end - smaller(count, end), end};
    } else {
        size_t first = before ? before->rows.end : top;
        chunk->rows = (struct range){first, smaller(first + count, solver->rows)};
        if (!before)
            ant_dma_start(&chunk->pivots_dma, chunk->pivots, solver->all_pivots + top,
                          sizeof chunk->pivots);
    }
    ant_dma_start(&chunk->factors_dma, chunk->factors,
                  solver->all_factors + source * solver->rows + chunk->rows.first,
                  extent_of(chunk->rows) * sizeof(panel_row_t));
}

void gaussian_eliminate(struct solver *solver) {
    size_t steps = solver->index < solver->panels ? solver->index : 2 * solver->panels;
    struct chunk chunks[2] = {{solver, .factors = solver->buffers},
                              {solver, .factors = solver->buffers + solver->buffer_rows}};
    size_t max_rows = FIRST_ROWS;
    bool fetched = false;
    for (size_t step = 0, turn = 0; step < steps; turn ^= 1) {
        struct chunk *now = &chunks[turn], *next = &chunks[turn ^ 1];
        if (!fetched) {
            is_ready(solver, step, true);
            fetch(now, step, NULL, max_rows = FIRST_ROWS);
        }
        ant_dma_wait(&now->pivots_dma);
        ant_dma_wait(&now->factors_dma);

        step += ends_step(now);
        max_rows = smaller(GROWTH * max_rows, solver->buffer_rows);
        fetched = step < steps && is_ready(solver, step, false);
        if (fetched)
            fetch(next, step, ends_step(now) ? NULL : now, max_rows);
        ant_on_cluster(apply, now);
    }
}
