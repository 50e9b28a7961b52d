/* Each hart counts its share of the values into a table of its own. A cluster adds up its harts'
 * tables, and then a slice of all the clusters' sums. If the tables cannot hold every bin, the
 * values pass once for each window of bins. */
#include <string.h>

#include "apps/helpers/collective.h"
#include "apps/helpers/reader.h"
#include "apps/parboil/histogram/histogram.h"

/* Counting starts only when the first chunk is there, so chunks are short. */
enum { MAX_VALUES_PER_CHUNK = 256 };

struct cluster {
    struct histogram job;
    unsigned harts;
    size_t window, chunk;
    uint32_t *slices; /* one from each cluster */
};

/* A row of `window` for each hart. The first ends up with their sum. */
static ANT_PER_CLUSTER uint32_t *tables;

static void count_all(uint32_t *table, const uint32_t *values, size_t count) {
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++)
        table[values[i]]++;
}

static void count_some(uint32_t *table, const uint32_t *values, size_t count, struct range bins) {
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++)
        if (values[i] - bins.first < extent_of(bins))
            table[values[i] - bins.first]++;
}

/* Adds this hart's share of the columns into the first row, and returns that share. */
static struct range add_rows(uint32_t *cells, size_t rows, size_t width) {
    struct range mine = hart_share(width);
    for (const uint32_t *row = cells + width; --rows; row += width)
        for (size_t i = mine.first; i < mine.end; i++)
            cells[i] += row[i];
    return mine;
}

static void merge(const struct cluster *cluster, struct range bins) {
    size_t width = extent_of(bins);
    ant_cluster_barrier();
    add_rows(ant_cluster_variable(tables), cluster->harts, width);
    ant_barrier();

    struct range slice = share_of(width, ant_cluster(), 1, ant_clusters());
    width = extent_of(slice);
    for (unsigned from = ant_hart_in_cluster(); from < ant_clusters(); from += cluster->harts)
        ant_dma_copy(cluster->slices + from * width,
                     ant_cluster_variable_in(tables, from) + slice.first, width * sizeof(uint32_t));
    ant_barrier(); /* the slices are here, and the tables are free */

    struct range mine = add_rows(cluster->slices, ant_clusters(), width);
    ant_dma_copy(cluster->job.counts + bins.first + slice.first + mine.first,
                 cluster->slices + mine.first, extent_of(mine) * sizeof(uint32_t));
}

static void count_share(void *argument) {
    const struct cluster *cluster = argument;
    size_t all = (size_t)cluster->job.bins;
    struct reader values = {.from = cluster->job.values,
                            sizeof(uint32_t),
                            share_of((size_t)cluster->job.count, ant_hart(), 1, ant_harts()),
                            cluster->chunk,
                            .constant = true};
    reader_open(&values);

    for (struct range bins = {0}; bins.end < all;) {
        bins = (struct range){bins.end, smaller(bins.end + cluster->window, all)};
        size_t width = extent_of(bins);
        uint32_t *table = ant_cluster_variable(tables) + ant_hart_in_cluster() * width;
        reader_start(&values);
        memset(table, 0, width * sizeof *table);
        while (reader_next(&values))
            if (width == all)
                count_all(table, values.chunk, extent_of(values.now));
            else
                count_some(table, values.chunk, extent_of(values.now), bins);
        merge(cluster, bins);
    }
    reader_close(&values);
}

static void lead_cluster(void *job) {
    struct cluster cluster = {*(struct histogram *)job, .harts = ant_cluster_harts(ant_cluster())};

    /* Three quarters of scratch may go to the tables and slices, and an eighth to the chunks. */
    size_t words = ant_heap_info(ANT_CLUSTER).available / sizeof(uint32_t) / (cluster.harts + 1);
    cluster.window = min_of_clusters(smaller(larger(words / 4 * 3, 1), (size_t)cluster.job.bins));
    cluster.chunk = smaller(larger(words / 16, 1), MAX_VALUES_PER_CHUNK);
    size_t cells = cluster.harts * cluster.window;
    uint32_t *block =
        ant_app_scratch((cells + round_up(cluster.window, ant_clusters())) * sizeof(uint32_t));
    ant_cluster_variable(tables) = block;
    cluster.slices = block + cells;

    ant_on_cluster(count_share, &cluster);
    ant_free(block);
}

void histogram_privatised(const struct histogram *job) {
    struct histogram near = *job; /* in scratch */
    ant_on_clusters(lead_cluster, &near);
}
