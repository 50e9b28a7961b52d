/* Left-looking elimination, as a pipeline of clusters.
 *
 * The clusters take the panels in turn. One keeps its panel in scratch, applies each earlier panel
 * as soon as that is finished, and then factorises its own and stores it. So a search for a pivot
 * stays within a cluster, and the others go on meanwhile. */
#include "apps/rodinia/gaussian/kernel.h"

#include "apps/helpers/scratch.h"

enum { MAX_BUFFER_ROWS = 512 };

uint64_t gaussian_workspace_size(size_t n) {
    uint64_t rows = round_up(n, WIDTH);
    return rows * ((rows + 1) * sizeof(double) + sizeof(uint32_t));
}

static void allocate(struct solver *solver) {
    size_t harts = ant_cluster_harts(ant_cluster());
    solver->candidates = scratch_or_dram(harts * sizeof *solver->candidates);
    solver->panel = scratch_or_dram(solver->rows * sizeof(panel_row_t));
    solver->scales = scratch_or_dram(solver->rows * sizeof(double));
    size_t fitting = ant_heap_info(ANT_CLUSTER).available / (2 * sizeof(panel_row_t));
    size_t wanted = smaller(solver->rows, MAX_BUFFER_ROWS);
    solver->buffer_rows = larger(smaller(fitting, wanted) / WIDTH, 1) * WIDTH;
    solver->buffers = scratch_or_dram(2 * solver->buffer_rows * sizeof(panel_row_t));
    solver->next = ant_alloc(ANT_CLUSTER, solver->rows * sizeof(panel_row_t));
    if (!solver->next)
        solver->next = solver->panel;
}

static void release(const struct solver *solver) {
    if (solver->next != solver->panel)
        ant_free(solver->next);
    ant_free(solver->buffers);
    ant_free(solver->scales);
    ant_free(solver->panel);
    ant_free(solver->candidates);
}

/* The rows above the diagonal are final, and leave while the others are factorised. */
static void finish_panel(struct solver *solver) {
    size_t top = solver->index * WIDTH;
    panel_row_t *factors = solver->all_factors + solver->index * solver->rows;
    bool has_spare = solver->next != solver->panel;
    ant_dma_t upper, pivots;
    if (has_spare)
        gaussian_prefetch(solver, solver->index + ant_clusters());
    ant_dma_start(&upper, factors, solver->panel, top * sizeof *factors);
    gaussian_factorise(solver);
    ant_dma_start(&pivots, solver->all_pivots + top, solver->pivots, sizeof solver->pivots);
    ant_dma_copy(factors + top, solver->panel + top, (solver->rows - top) * sizeof *factors);
    ant_dma_wait(&pivots);
    ant_dma_wait(&upper);
    gaussian_announce(solver);
    if (!has_spare)
        gaussian_prefetch(solver, solver->index + ant_clusters());
}

static void store_solutions(const struct solver *solver) {
    const struct gaussian *job = &solver->job;
    size_t size = GAUSSIAN_PROBES * sizeof(double);
    ant_dma_copy_strided(job->x, sizeof(double), solver->panel, sizeof(panel_row_t), sizeof(double),
                         job->n);
    ant_dma_copy_strided(job->probes, size, solver->panel[0] + 1, sizeof(panel_row_t), size,
                         job->n);
}

static void lead_cluster(void *job) {
    struct solver solver = {0};
    ant_dma_copy(&solver.job, job, sizeof solver.job);
    solver.panels = divide_up(solver.job.n, WIDTH);
    solver.rows = solver.panels * WIDTH;
    solver.all_factors = solver.job.workspace;
    solver.all_scales = (double *)(solver.all_factors + solver.panels * solver.rows);
    solver.all_pivots = (uint32_t *)(solver.all_scales + solver.rows);
    gaussian_find_scales(&solver);
    if (ant_cluster() > solver.panels)
        return;

    allocate(&solver);
    ant_dma_copy(solver.scales, solver.all_scales, solver.job.n * sizeof(double));
    gaussian_prefetch(&solver, ant_cluster());
    for (size_t i = ant_cluster(); i <= solver.panels; i += ant_clusters()) {
        solver.index = i;
        gaussian_load(&solver);
        gaussian_eliminate(&solver);
        if (i < solver.panels)
            finish_panel(&solver);
        else
            store_solutions(&solver);
    }
    release(&solver);
}

void gaussian_run(struct gaussian *job) {
    ant_on_clusters(lead_cluster, job);
}
