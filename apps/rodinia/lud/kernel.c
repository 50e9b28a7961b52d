/* Each step takes a block of the diagonal, which every cluster factorises for itself. The clusters
 * share the perimeter, the rows below that block and the columns to its right. Then each updates a
 * patch of the interior. A barrier follows both phases.
 *
 * Both stream through scratch in pieces: while the harts work on one, DMA fetches the next and
 * stores the last. */
#include "apps/helpers/collective.h"
#include "apps/helpers/patch.h"
#include "apps/helpers/scratch.h"
#include "apps/rodinia/lud/blocks.h"
#include "apps/rodinia/lud/lud.h"

/* A piece of this side hides its DMA, and nothing overlaps the first fetch or the last store. */
enum { LONGEST_SIDE = 64, PIECES = 3 };

struct piece {
    struct patch place; /* in the matrix */
    double *lower, *upper, *cells;
    ant_dma_t lower_dma, upper_dma, cells_dma;
};

struct cluster {
    struct lud job;
    const double *from;  /* the matrix, as the last step left it */
    struct range pivots; /* this step's */
    double *diagonal;
    ant_dma_t diagonal_dma;

    size_t side; /* of the largest piece */
    struct piece pieces[PIECES];
    struct piece *now;
    struct patch share;  /* the cluster's, in tiles from the last pivot on */
    size_t down, across; /* its pieces */
};

static void fetch(const struct cluster *cluster, ant_dma_t *dma, double *buffer, size_t stride,
                  const double *matrix, struct range rows, struct range columns) {
    patch_fetch(dma, buffer, stride, matrix, cluster->job.n, (struct patch){rows, columns});
}

static void store(const struct cluster *cluster, ant_dma_t *dma, const double *buffer,
                  size_t stride, struct range rows, struct range columns) {
    patch_store(dma, buffer, stride, cluster->job.factors, cluster->job.n,
                (struct patch){rows, columns});
}

static void wait_for(struct piece *piece) {
    ant_dma_wait(&piece->lower_dma);
    ant_dma_wait(&piece->upper_dma);
    ant_dma_wait(&piece->cells_dma);
}

/* Part `index` of some tiles, as rows or columns of the matrix. */
static struct range lines_of(const struct cluster *cluster, struct range tiles, size_t index,
                             size_t parts) {
    struct range part = nth_part(tiles, index, parts);
    return (struct range){smaller(cluster->pivots.end + part.first * TILE_SIDE, cluster->job.n),
                          smaller(cluster->pivots.end + part.end * TILE_SIDE, cluster->job.n)};
}

static size_t pieces_for(const struct cluster *cluster, struct range tiles) {
    return divide_up(extent_of(tiles) * TILE_SIDE, cluster->side);
}

static void fetch_perimeter(struct cluster *cluster, struct piece *piece, size_t index) {
    struct range lines = lines_of(cluster, cluster->share.rows, index, cluster->down);
    piece->place = (struct patch){lines, lines};
    fetch(cluster, &piece->lower_dma, piece->lower, LUD_BLOCK, cluster->from, lines,
          cluster->pivots);
    fetch(cluster, &piece->upper_dma, piece->upper, cluster->side, cluster->from, cluster->pivots,
          lines);
}

static void solve(void *argument) {
    const struct cluster *cluster = argument;
    const struct piece *piece = cluster->now;
    lud_solve(cluster->diagonal, piece->lower, piece->upper, extent_of(piece->place.rows),
              cluster->side);
}

static void finish_perimeter(struct cluster *cluster, struct piece *piece) {
    struct range lines = piece->place.rows;
    ant_on_cluster(solve, cluster);
    store(cluster, &piece->lower_dma, piece->lower, LUD_BLOCK, lines, cluster->pivots);
    store(cluster, &piece->upper_dma, piece->upper, cluster->side, cluster->pivots, lines);
}

/* Pieces go down the patch, so a buffer's part of U is often there already. */
static void fetch_interior(struct cluster *cluster, struct piece *piece, size_t index) {
    struct range rows =
        lines_of(cluster, cluster->share.rows, index % cluster->down, cluster->down);
    struct range columns =
        lines_of(cluster, cluster->share.columns, index / cluster->down, cluster->across);
    const double *factors = cluster->job.factors;
    piece->place = (struct patch){rows, columns};
    fetch(cluster, &piece->lower_dma, piece->lower, LUD_BLOCK, factors, rows, cluster->pivots);
    if (index % cluster->down < PIECES)
        fetch(cluster, &piece->upper_dma, piece->upper, cluster->side, factors, cluster->pivots,
              columns);
    fetch(cluster, &piece->cells_dma, piece->cells, cluster->side, cluster->from, rows, columns);
}

static void update(void *argument) {
    const struct cluster *cluster = argument;
    const struct piece *piece = cluster->now;
    lud_update(piece->cells, piece->lower, extent_of(piece->place.rows), piece->upper,
               extent_of(piece->place.columns), cluster->side);
}

static void finish_interior(struct cluster *cluster, struct piece *piece) {
    ant_on_cluster(update, cluster);
    store(cluster, &piece->cells_dma, piece->cells, cluster->side, piece->place.rows,
          piece->place.columns);
}

/* The first piece has been started. */
static void stream(struct cluster *cluster, size_t count,
                   void (*start)(struct cluster *, struct piece *, size_t),
                   void (*finish)(struct cluster *, struct piece *)) {
    for (size_t i = 0; i < count; i++) {
        struct piece *next = &cluster->pieces[(i + 1) % PIECES];
        cluster->now = &cluster->pieces[i % PIECES];
        wait_for(cluster->now);
        wait_for(next);
        if (i + 1 < count)
            start(cluster, next, i + 1);
        finish(cluster, cluster->now);
    }
    for (size_t i = 0; i < PIECES; i++)
        wait_for(&cluster->pieces[i]);
}

static void factorise(void *argument) {
    const struct cluster *cluster = argument;
    lud_factorise(cluster->diagonal, extent_of(cluster->pivots), cluster->pivots.first);
}

static void take_step(struct cluster *cluster) {
    struct range pivots = cluster->pivots;
    size_t tiles = divide_up(cluster->job.n - pivots.end, TILE_SIDE);
    fetch(cluster, &cluster->diagonal_dma, cluster->diagonal, LUD_BLOCK, cluster->from, pivots,
          pivots);
    cluster->share.rows = cluster_share(tiles, ant_cluster());
    cluster->down = pieces_for(cluster, cluster->share.rows);
    ant_dma_wait(&cluster->diagonal_dma);
    if (cluster->down)
        fetch_perimeter(cluster, cluster->pieces, 0);
    ant_on_cluster(factorise, cluster);
    stream(cluster, cluster->down, fetch_perimeter, finish_perimeter);
    leaders_barrier();

    if (ant_cluster() == 0) /* only now have all read the old block */
        store(cluster, &cluster->diagonal_dma, cluster->diagonal, LUD_BLOCK, pivots, pivots);
    cluster->share = cluster_patch(tiles, tiles, 1, 1);
    cluster->down = pieces_for(cluster, cluster->share.rows);
    cluster->across = pieces_for(cluster, cluster->share.columns);
    if (cluster->down && cluster->across)
        fetch_interior(cluster, cluster->pieces, 0);
    stream(cluster, cluster->down * cluster->across, fetch_interior, finish_interior);
    ant_dma_wait(&cluster->diagonal_dma);
    leaders_barrier();
}

static size_t buffers_size(size_t side) {
    return (LUD_BLOCK * LUD_BLOCK + PIECES * side * (2 * LUD_BLOCK + side)) * sizeof(double);
}

static void make_buffers(struct cluster *cluster) {
    size_t side = LONGEST_SIDE;
    while (side > TILE_SIDE && buffers_size(side) > ant_heap_info(ANT_CLUSTER).available)
        side -= TILE_SIDE;
    cluster->side = side;
    cluster->diagonal = scratch_or_dram(buffers_size(side));
    double *rest = cluster->diagonal + LUD_BLOCK * LUD_BLOCK;
    for (size_t i = 0; i < PIECES; i++, rest += side * (2 * LUD_BLOCK + side))
        cluster->pieces[i] = (struct piece){
            .lower = rest, .upper = rest + side * LUD_BLOCK, .cells = rest + 2 * side * LUD_BLOCK};
}

static void lead_cluster(void *job) {
    struct cluster cluster = {0};
    ant_dma_copy(&cluster.job, job, sizeof cluster.job);
    make_buffers(&cluster);
    cluster.from = cluster.job.matrix;
    for (size_t first = 0; first < cluster.job.n; first += LUD_BLOCK) {
        cluster.pivots = (struct range){first, smaller(first + LUD_BLOCK, cluster.job.n)};
        take_step(&cluster);
        cluster.from = cluster.job.factors;
    }
    ant_free(cluster.diagonal);
}

void lud_run(struct lud *job) {
    ant_on_clusters(lead_cluster, job);
}
