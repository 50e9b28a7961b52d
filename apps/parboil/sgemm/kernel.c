/* Each cluster takes a patch of C, and works through it in blocks. A block's sums stay in scratch
 * while A and B stream past in slices: the harts turn a slice of B into panels, and then share
 * the block's tiles while DMA fetches the next slice. Tiles at the matrix's edge are computed
 * whole, from whatever the buffers hold, and only their true part is stored. */
#include "apps/helpers/patch.h"
#include "apps/helpers/scratch.h"
#include "apps/parboil/sgemm/sgemm.h"
#include "apps/parboil/sgemm/tile.h"

/* A block of this side already hides its DMA, and the last block's store overlaps nothing. */
enum { LONGEST_SIDE = 288, QUAD = 4 };

struct slice {
    struct patch block; /* in tiles */
    struct range depth; /* columns of A and B */
};

struct cluster {
    struct sgemm job;
    struct sgemm_tiler tiler;
    struct patch patch;   /* in tiles */
    size_t height, width; /* of a whole block, in tiles */
    struct slice now;

    float *a, *next_a, *next_b; /* rows are SGEMM_SLICE apart */
    float *panels;
    float *sums; /* tile by tile */
    float *c;    /* row by row: the old C, and then the new */
    ant_dma_t a_dma, b_dma, c_dma;
};

static void make_panels(void *argument) {
    const struct cluster *cluster = argument;
    size_t columns = cluster->tiler.columns;
    size_t depth = extent_of(cluster->now.depth);
    struct range quads = hart_share(extent_of(cluster->now.block.columns) * columns / QUAD);
    for (size_t j = quads.first * QUAD; j < quads.end * QUAD; j += QUAD) {
        const float *from = cluster->next_b + j * SGEMM_SLICE;
        float *to = cluster->panels + (j - j % columns) * SGEMM_SLICE + j % columns;
        for (const float *end = from + depth; from != end; from++, to += columns) {
#pragma GCC unroll 4
            for (size_t i = 0; i < QUAD; i++)
                to[i] = from[i * SGEMM_SLICE];
        }
    }
}

static size_t c_stride(const struct cluster *cluster) {
    return cluster->width * cluster->tiler.columns * sizeof(float);
}

static void multiply_tiles(void *argument) {
    const struct cluster *cluster = argument;
    struct sgemm_tiler tiler = cluster->tiler;
    struct slice now = cluster->now;
    size_t across = extent_of(now.block.columns);
    struct range tiles = hart_share(extent_of(now.block.rows) * across);
    for (size_t tile = tiles.first; tile < tiles.end; tile++) {
        size_t y = tile / across, x = tile - y * across;
        float *sums = cluster->sums + tile * tiler.rows * tiler.columns;
        tiler.multiply(sums, cluster->a + y * tiler.rows * SGEMM_SLICE,
                       cluster->panels + x * tiler.columns * SGEMM_SLICE, extent_of(now.depth),
                       now.depth.first > 0);
        if (now.depth.end == cluster->job.k)
            tiler.blend(cluster->c + (y * tiler.rows * cluster->width + x) * tiler.columns, sums,
                        c_stride(cluster), cluster->job.alpha, cluster->job.beta);
    }
}

/* From tiles to entries. */
static struct patch entries_of(const struct cluster *cluster, struct patch block) {
    size_t rows = cluster->tiler.rows, columns = cluster->tiler.columns;
    return (struct patch){
        {block.rows.first * rows, smaller(block.rows.end * rows, cluster->job.m)},
        {block.columns.first * columns, smaller(block.columns.end * columns, cluster->job.n)}};
}

static void fetch_slice(struct cluster *cluster, struct slice slice) {
    struct patch entries = entries_of(cluster, slice.block);
    size_t k = cluster->job.k;
    size_t bytes = extent_of(slice.depth) * sizeof(float);
    ant_dma_start_strided(&cluster->b_dma, cluster->next_b, SGEMM_SLICE * sizeof(float),
                          cluster->job.b + entries.columns.first * k + slice.depth.first,
                          k * sizeof(float), bytes, extent_of(entries.columns));
    ant_dma_start_strided(&cluster->a_dma, cluster->next_a, SGEMM_SLICE * sizeof(float),
                          cluster->job.a + entries.rows.first * k + slice.depth.first,
                          k * sizeof(float), bytes, extent_of(entries.rows));
}

static void move_c(struct cluster *cluster, bool store) {
    struct patch entries = entries_of(cluster, cluster->now.block);
    size_t corner = entries.rows.first * cluster->job.n + entries.columns.first;
    size_t near = c_stride(cluster);
    size_t far = cluster->job.n * sizeof(float);
    size_t bytes = extent_of(entries.columns) * sizeof(float);
    ant_dma_wait(&cluster->c_dma);
    if (store)
        ant_dma_start_strided(&cluster->c_dma, cluster->job.out + corner, far, cluster->c, near,
                              bytes, extent_of(entries.rows));
    else
        ant_dma_start_strided(&cluster->c_dma, cluster->c, near, cluster->job.c + corner, far,
                              bytes, extent_of(entries.rows));
}

/* Moves `part` on through `whole`, or back to its start, and then returns false. */
static bool advance(struct range *part, struct range whole, size_t step) {
    bool more = part->end < whole.end;
    part->first = more ? part->end : whole.first;
    part->end = smaller(part->first + step, whole.end);
    return more;
}

static bool advance_slice(const struct cluster *cluster, struct slice *slice) {
    return advance(&slice->depth, (struct range){0, cluster->job.k}, SGEMM_SLICE) ||
           advance(&slice->block.columns, cluster->patch.columns, cluster->width) ||
           advance(&slice->block.rows, cluster->patch.rows, cluster->height);
}

static void multiply_patch(struct cluster *cluster) {
    size_t k = cluster->job.k;
    struct slice next = {cluster->patch, {0, k}};
    advance_slice(cluster, &next); /* from past the last to the first */
    fetch_slice(cluster, next);
    for (bool more = true; more;) {
        cluster->now = next;
        ant_dma_wait(&cluster->b_dma);
        ant_on_cluster(make_panels, cluster);
        ant_dma_wait(&cluster->a_dma);
        float *arrived = cluster->next_a;
        cluster->next_a = cluster->a;
        cluster->a = arrived;

        /* The old C comes as late as it can, for the last block's store has its buffer. */
        bool last = cluster->now.depth.end == k;
        if (k <= SGEMM_SLICE || (!last && k - cluster->now.depth.end <= SGEMM_SLICE))
            move_c(cluster, false);
        more = advance_slice(cluster, &next);
        if (more)
            fetch_slice(cluster, next);
        if (last)
            ant_dma_wait(&cluster->c_dma);
        ant_on_cluster(multiply_tiles, cluster);
        if (last)
            move_c(cluster, true);
    }
    ant_dma_wait(&cluster->c_dma);
}

/* The tiles to a block, such that blocks of at most `side` entries are nearly alike. */
static size_t tiles_within(size_t side, size_t tile, struct range tiles) {
    return divide_up(extent_of(tiles), divide_up(extent_of(tiles), larger(side / tile, 1)));
}

/* Returns the memory to be freed. */
static float *make_buffers(struct cluster *cluster) {
    size_t room = ant_heap_info(ANT_CLUSTER).available / sizeof(float);
    size_t a, b, c;
    size_t side = LONGEST_SIDE;
    do {
        cluster->height = tiles_within(side, cluster->tiler.rows, cluster->patch.rows);
        cluster->width = tiles_within(side, cluster->tiler.columns, cluster->patch.columns);
        a = cluster->height * cluster->tiler.rows * SGEMM_SLICE;
        b = cluster->width * cluster->tiler.columns * SGEMM_SLICE;
        c = a / SGEMM_SLICE * (b / SGEMM_SLICE);
        side = side * 7 / 8;
    } while (2 * (a + b + c) > room && side);

    cluster->a = scratch_or_dram(2 * (a + b + c) * sizeof(float));
    cluster->next_a = cluster->a + a;
    cluster->next_b = cluster->next_a + a;
    cluster->panels = cluster->next_b + b;
    cluster->sums = cluster->panels + b;
    cluster->c = cluster->sums + c;
    return cluster->a;
}

static void lead_cluster(void *job) {
    struct cluster cluster = {.tiler = sgemm_tiler()};
    ant_dma_copy(&cluster.job, job, sizeof cluster.job);
    cluster.patch = cluster_patch(divide_up(cluster.job.m, cluster.tiler.rows),
                                  divide_up(cluster.job.n, cluster.tiler.columns), 1, 1);
    if (!extent_of(cluster.patch.rows) || !extent_of(cluster.patch.columns))
        return;
    float *buffers = make_buffers(&cluster);
    multiply_patch(&cluster);
    ant_free(buffers);
}

void sgemm_tiled(struct sgemm *job) {
    ant_on_clusters(lead_cluster, job);
}
