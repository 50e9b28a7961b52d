/* Each cluster takes some rows of some planes, and sweeps through the planes with a band of rows.
 * While its harts make one plane's band from three, DMA fetches a fourth and stores the last.
 *
 * Rows are whole, so a band is one run of cells, and so is a hart's share of it. The hart treats
 * the ends of rows like any other cell, and then puts them back. */
#include <string.h>

#include "apps/helpers/patch.h"
#include "apps/helpers/scratch.h"
#include "apps/parboil/stencil/cell.h"

enum { INS = 4, OUTS = 2, UNROLL = 16 };

/* What a patch's halos, and filling and draining its buffers, cost: as so many rows and planes. */
enum { EXTRA_ROWS = 3, EXTRA_PLANES = 2 };

struct cluster {
    struct jacobi_step step;
    struct range planes;
    struct range band, halo; /* a plane's cells that it makes, and those that it reads */
    size_t z;
    float *in[INS], *out[OUTS]; /* by plane; all start with the halo's first cell */
    ant_dma_t fetches[INS], stores[OUTS];
};

static __attribute__((noinline)) void relax(float *restrict to, const float *below,
                                            const float *cell, const float *above, size_t count,
                                            size_t width, float alpha, float beta) {
    const float *north = cell - width, *south = cell + width;
    size_t i = 0;
    for (; i + UNROLL <= count; i += UNROLL) {
#pragma GCC unroll 16
        for (size_t j = 0; j < UNROLL; j++)
            to[i + j] = jacobi_cell(alpha, beta, below[i + j], north[i + j], cell + i + j,
                                    south[i + j], above[i + j]);
    }
    for (; i < count; i++)
        to[i] = jacobi_cell(alpha, beta, below[i], north[i], cell + i, south[i], above[i]);
}

void jacobi_relax_rvv(float *to, const float *below, const float *cell, const float *above,
                      size_t count, size_t width, float alpha, float beta);

static void make_share(void *argument) {
    const struct cluster *cluster = argument;
    struct jacobi_rule rule = cluster->step.rule;
    size_t z = cluster->z, origin = cluster->halo.first;
    const float *from = cluster->in[z % INS];
    float *to = cluster->out[z % OUTS];

    /* From here on, cells count from the halo's first. */
    struct range mine = hart_share(extent_of(cluster->band));
    size_t first = cluster->band.first - origin + mine.first, end = first + extent_of(mine);
    size_t inner = larger(first, rule.width);
    size_t inner_end = smaller(end, extent_of(cluster->halo) - rule.width);
    if (z == 0 || z == rule.depth - 1 || inner >= inner_end) {
        memcpy(to + first, from + first, (end - first) * sizeof *to);
        return;
    }
    if (first < inner)
        memcpy(to + first, from + first, (inner - first) * sizeof *to);
    if (inner_end < end)
        memcpy(to + inner_end, from + inner_end, (end - inner_end) * sizeof *to);

    (ant_vector_bits() ? jacobi_relax_rvv : relax)(
        to + inner, cluster->in[(z - 1) % INS] + inner, from + inner,
        cluster->in[(z + 1) % INS] + inner, inner_end - inner, rule.width, rule.alpha, rule.beta);
    for (size_t edge = round_up(inner, rule.width); edge <= inner_end; edge += rule.width) {
        if (edge > inner)
            to[edge - 1] = from[edge - 1];
        if (edge < inner_end)
            to[edge] = from[edge];
    }
}

static size_t plane_start(const struct cluster *cluster, size_t z) {
    return z * cluster->step.rule.width * cluster->step.rule.height;
}

/* Unless the plane is outside the grid, or not needed. */
static void fetch(struct cluster *cluster, size_t z) {
    if (z < cluster->step.rule.depth && z <= cluster->planes.end)
        ant_dma_start(&cluster->fetches[z % INS], cluster->in[z % INS],
                      cluster->step.from + plane_start(cluster, z) + cluster->halo.first,
                      extent_of(cluster->halo) * sizeof(float));
}

static void store(struct cluster *cluster, size_t z) {
    ant_dma_start(&cluster->stores[z % OUTS],
                  cluster->step.to + plane_start(cluster, z) + cluster->band.first,
                  cluster->out[z % OUTS] + (cluster->band.first - cluster->halo.first),
                  extent_of(cluster->band) * sizeof(float));
}

static void sweep(struct cluster *cluster, struct range rows) {
    struct jacobi_rule rule = cluster->step.rule;
    cluster->band = (struct range){rows.first * rule.width, rows.end * rule.width};
    cluster->halo = (struct range){(larger(rows.first, 1) - 1) * rule.width,
                                   smaller(rows.end + 1, rule.height) * rule.width};
    size_t z = cluster->planes.first;
    for (size_t i = 0; i < 3; i++)
        fetch(cluster, z + i - 1);
    ant_dma_wait(&cluster->fetches[(z - 1) % INS]);
    ant_dma_wait(&cluster->fetches[z % INS]);
    for (; z < cluster->planes.end; z++) {
        fetch(cluster, z + 2);
        ant_dma_wait(&cluster->fetches[(z + 1) % INS]);
        ant_dma_wait(&cluster->stores[z % OUTS]);
        cluster->z = z;
        ant_on_cluster(make_share, cluster);
        store(cluster, z);
    }
}

static void lead_cluster(void *step) {
    struct cluster cluster = {0};
    ant_dma_copy(&cluster.step, step, sizeof cluster.step);
    struct jacobi_rule rule = cluster.step.rule;
    struct patch patch = cluster_patch(rule.height, rule.depth, EXTRA_ROWS, EXTRA_PLANES);
    size_t rows = extent_of(patch.rows);
    cluster.planes = patch.columns;
    if (!rows || !extent_of(cluster.planes))
        return;

    size_t room = ant_heap_info(ANT_CLUSTER).available / sizeof(float) / (INS + OUTS);
    size_t bands = divide_up(rows, larger(room / rule.width, 3) - 2);
    size_t cells = (divide_up(rows, bands) + 2) * rule.width;
    float *buffers = scratch_or_dram((INS + OUTS) * cells * sizeof(float));
    for (size_t i = 0; i < INS; i++)
        cluster.in[i] = buffers + i * cells;
    for (size_t i = 0; i < OUTS; i++)
        cluster.out[i] = buffers + (INS + i) * cells;

    for (size_t i = 0; i < bands; i++) {
        struct range band = share_of(rows, i, 1, bands);
        sweep(&cluster, (struct range){patch.rows.first + band.first, patch.rows.first + band.end});
    }
    for (size_t i = 0; i < OUTS; i++)
        ant_dma_wait(&cluster.stores[i]);
    ant_free(buffers);
}

void jacobi_tiled(struct jacobi_step *step) {
    ant_on_clusters(lead_cluster, step);
}
