/* Each cluster labels a share of the points, which stay in its scratch if they fit. The centres
 * live in DRAM, and stream past them. centres.c has the other half of a pass. */
#include <string.h>

#include "apps/cap/km/cluster.h"
#include "apps/cap/km/nearest.h"
#include "apps/helpers/scratch.h"

/* Nothing overlaps the fetch of a pass's first chunk of centres, so chunks are short. */
enum { MAX_CENTRES_PER_CHUNK = 128 };

/* Scratch goes to the points, to the centres, and what is left to the sums. */
enum { POINTS_PART = 2, CENTRES_PART = 8 };

static size_t rows_that_fit(size_t room, size_t row_size, size_t grain) {
    size_t rows = room / row_size;
    return rows > grain ? rows - rows % grain : larger(rows, 1);
}

static void open_readers(struct km_cluster *cluster) {
    size_t room = ant_heap_info(ANT_CLUSTER).available;
    struct range mine = cluster_share((size_t)cluster->job.points, ant_cluster());
    size_t point_size = cluster->dims * sizeof(double);
    size_t result_size = 2 * sizeof *cluster->labels + sizeof *cluster->distances;
    size_t points = larger(extent_of(mine), 1);
    if (points > room / POINTS_PART / (point_size + result_size))
        points = rows_that_fit(room / POINTS_PART, 2 * point_size + result_size,
                               KM_TILE * cluster->harts);
    cluster->points = (struct reader){
        .from = cluster->job.coordinates, point_size, mine, points, .constant = true};
    reader_open(&cluster->points);
    cluster->distances = scratch_or_dram(points * result_size);
    cluster->labels = (uint32_t *)(cluster->distances + points);
    cluster->old_labels = cluster->labels + points;

    size_t centre_size = km_centre_size(cluster->dims);
    size_t centres = smaller(rows_that_fit(room / CENTRES_PART, 2 * centre_size, KM_TILE),
                             smaller(cluster->k, MAX_CENTRES_PER_CHUNK));
    cluster->centres =
        (struct reader){.from = cluster->job.centres, centre_size, {0, cluster->k}, centres};
    reader_open(&cluster->centres);
}

static void assign_points(void *argument) {
    const struct km_cluster *cluster = argument;
    struct range mine = km_my_share(cluster, extent_of(cluster->points.now));
    struct km_points points = {
        .rows = (const double *)cluster->points.chunk + mine.first * cluster->dims,
        .labels = cluster->labels + mine.first,
        .distances = cluster->distances + mine.first,
        .count = extent_of(mine),
        .dims = cluster->dims,
    };
    km_nearest(&points, cluster->centres.chunk, cluster->centres.now);
}

/* Returns whether a label has changed, in this chunk or before. */
static bool label_chunk(struct km_cluster *cluster, bool changed) {
    size_t first = cluster->points.now.first;
    size_t count = cluster->points.now.end - first;
    size_t labels_size = count * sizeof *cluster->labels;
    ant_dma_t labels = {0};
    ant_dma_t distances;

    reader_start(&cluster->centres);
    if (!changed)
        ant_dma_start(&labels, cluster->old_labels, cluster->job.labels + first, labels_size);
    while (reader_next(&cluster->centres))
        ant_on_cluster(assign_points, cluster);
    ant_dma_wait(&labels);

    ant_dma_start(&labels, cluster->job.labels + first, cluster->labels, labels_size);
    ant_dma_start(&distances, cluster->job.distances + first, cluster->distances,
                  count * sizeof *cluster->distances);
    changed = changed || memcmp(cluster->labels, cluster->old_labels, labels_size) != 0;
    ant_dma_wait(&labels);
    ant_dma_wait(&distances);
    return changed;
}

static void combine_or(void *into, const void *from, size_t count) {
    for (size_t i = 0; i < count; i++)
        ((bool *)into)[i] |= ((const bool *)from)[i];
}

/* Returns whether a label has changed in any cluster. */
static bool label_points(struct km_cluster *cluster, bool first_pass) {
    bool changed = first_pass;
    for (reader_start(&cluster->points); reader_next(&cluster->points);)
        changed = label_chunk(cluster, changed);
    ant_reduce_all(&changed, 1, sizeof changed, combine_or);
    return changed;
}

static void lead_cluster(void *argument) {
    struct km *job = argument;
    struct km_cluster cluster = {.harts = ant_cluster_harts(ant_cluster())};
    ant_dma_copy(&cluster.job, job, sizeof *job);
    cluster.k = (size_t)cluster.job.k;
    cluster.dims = (size_t)cluster.job.dims;
    open_readers(&cluster);
    km_centres_open(&cluster);

    unsigned passes = 1;
    for (; label_points(&cluster, passes == 1) && passes < KM_MAX_PASSES; passes++)
        km_centres_move(&cluster);
    if (ant_cluster() == 0)
        ant_dma_copy(&job->passes, &passes, sizeof passes);

    km_centres_close(&cluster);
    reader_close(&cluster.centres);
    ant_free(cluster.distances);
    reader_close(&cluster.points);
}

void km_run(struct km *job) {
    ant_on_clusters(lead_cluster, job);
}
