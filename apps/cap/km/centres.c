/* Moving the centres. Each cluster sums its own points by label. Then each hart of the chip takes
 * some centres, fetches their sums from all clusters, and writes the means to DRAM. The sums are
 * exact, so it does not matter how the points were shared out.
 *
 * If scratch cannot hold the sums of all centres, this is done in rounds. */
#include <string.h>

#include "apps/cap/km/cluster.h"
#include "apps/cap/km/nearest.h"
#include "apps/helpers/collective.h"
#include "apps/helpers/scratch.h"

/* The calling hart's share of the chip's. */
static struct range my_centres(struct range labels) {
    return nth_part(labels, ant_hart(), ant_harts());
}

static double *my_spare_rows(const struct km_sums *sums) {
    return sums->spare + 2 * sums->width * ant_hart_in_cluster();
}

static void publish(const struct km_cluster *cluster, size_t label, double *centre) {
    size_t size = km_centre_size(cluster->dims);
    km_prepare_centre(centre, cluster->dims);
    ant_dma_copy((char *)cluster->job.centres + label * size, centre, size);
}

/* ---- Before the first pass ---- */

struct scan {
    const struct km_cluster *cluster;
    ant_lock_t lock;
    struct exact_span span;
};

static void scan_chunk(void *argument) {
    struct scan *scan = argument;
    const struct km_cluster *cluster = scan->cluster;
    const struct reader *points = &cluster->points;
    struct range mine = km_my_share(cluster, (extent_of(points->now)) * cluster->dims);
    struct exact_span span = {0};
    exact_span_include(&span, (const double *)points->chunk + mine.first, extent_of(mine));
    ant_lock(&scan->lock);
    exact_span_combine(&scan->span, &span, 1);
    ant_unlock(&scan->lock);
}

static struct exact_format choose_format(struct km_cluster *cluster) {
    struct scan scan = {.cluster = cluster};
    for (reader_start(&cluster->points); reader_next(&cluster->points);)
        ant_on_cluster(scan_chunk, &scan);
    ant_reduce_all(&scan.span, 1, sizeof scan.span, exact_span_combine);
    if (scan.span.greatest > KM_LARGEST)
        ant_app_refuse("a coordinate has the magnitude %g; the limit is %g", scan.span.greatest,
                       KM_LARGEST);
    return exact_format_for(scan.span, (size_t)cluster->job.points);
}

static void whichever_is_set(void *into, const void *from, size_t count) {
    const double **known = into;
    for (size_t i = 0; i < count; i++)
        if (!known[i])
            known[i] = ((const double *const *)from)[i];
}

static void copy_first_points(void *argument) {
    const struct km_cluster *cluster = argument;
    double *centre = my_spare_rows(&cluster->sums);
    struct range mine = my_centres((struct range){0, cluster->k});
    for (size_t label = mine.first; label < mine.end; label++) {
        ant_dma_copy(centre, cluster->job.coordinates + label * cluster->dims,
                     cluster->points.row_size);
        publish(cluster, label, centre);
    }
    ant_barrier();
}

void km_centres_open(struct km_cluster *cluster) {
    struct km_sums *sums = &cluster->sums;
    sums->format = choose_format(cluster);
    sums->width = 1 + cluster->dims * sums->format.limbs;
    size_t row_size = sums->width * sizeof(double);
    sums->spare = scratch_or_dram(2 * cluster->harts * row_size);
    sums->all_rows = scratch_or_dram(ant_clusters() * sizeof *sums->all_rows);

    size_t fit = ant_heap_info(ANT_CLUSTER).available / row_size;
    sums->max_rows = min_of_clusters(smaller(cluster->k, larger(fit, 1)));
    sums->rows = scratch_or_dram(sums->max_rows * row_size);

    for (unsigned i = 0; i < ant_clusters(); i++)
        sums->all_rows[i] = i == ant_cluster() ? sums->rows : NULL;
    ant_reduce_all(sums->all_rows, ant_clusters(), sizeof *sums->all_rows, whichever_is_set);
    ant_on_cluster(copy_first_points, cluster);
}

void km_centres_close(struct km_cluster *cluster) {
    ant_free(cluster->sums.rows);
    ant_free(cluster->sums.all_rows);
    ant_free(cluster->sums.spare);
}

/* ---- A round ---- */

static void clear_sums(void *argument) {
    const struct km_cluster *cluster = argument;
    const struct km_sums *sums = &cluster->sums;
    struct range mine = km_my_share(cluster, (extent_of(sums->labels)) * sums->width);
    memset(sums->rows + mine.first, 0, (extent_of(mine)) * sizeof(double));
}

/* Adds one coordinate of the chunk's points to those rows of the sums. */
static void add_column(const struct km_cluster *cluster, size_t column, struct range rows) {
    const struct km_sums sums = cluster->sums;
    const double *coordinates = (const double *)cluster->points.chunk + column;
    size_t count = extent_of(cluster->points.now);
    for (size_t i = 0; i < count; i++) {
        size_t row = cluster->labels[i] - sums.labels.first;
        if (row - rows.first >= extent_of(rows))
            continue;
        double *sum = sums.rows + row * sums.width;
        if (column == 0)
            sum[0]++;
        exact_add(sum + 1 + column * sums.format.limbs, coordinates[i * cluster->dims],
                  sums.format);
    }
}

/* The harts share out the sums, not the points, and so need no lock. They do so column by column,
 * which is even however lopsided the labels are. */
static void add_chunk(void *argument) {
    const struct km_cluster *cluster = argument;
    size_t rows = extent_of(cluster->sums.labels);
    for (struct range mine = km_my_share(cluster, rows * cluster->dims); mine.first < mine.end;) {
        size_t row = mine.first % rows;
        size_t taken = smaller(rows - row, extent_of(mine));
        add_column(cluster, mine.first / rows, (struct range){row, row + taken});
        mine.first += taken;
    }
}

static void move_centre(const struct km_cluster *cluster, size_t label) {
    const struct km_sums *sums = &cluster->sums;
    size_t width = sums->width;
    size_t offset = (label - sums->labels.first) * width;
    double *total = my_spare_rows(sums);
    double *part = total + width;

    /* Each cluster starts with the one after it, so that they do not all queue at one port. */
    memcpy(total, sums->rows + offset, width * sizeof *total);
    for (unsigned i = 1, clusters = ant_clusters(); i < clusters; i++) {
        ant_dma_copy(part, sums->all_rows[(ant_cluster() + i) % clusters] + offset,
                     width * sizeof *part);
        for (size_t j = 0; j < width; j++)
            total[j] += part[j];
    }
    if (total[0] == 0)
        return;
    for (size_t d = 0; d < cluster->dims; d++)
        part[d] = exact_value(total + 1 + d * sums->format.limbs, sums->format) / total[0];
    publish(cluster, label, part);
}

static void move_my_centres(void *argument) {
    const struct km_cluster *cluster = argument;
    struct range mine = my_centres(cluster->sums.labels);
    ant_barrier(); /* all sums are complete */
    for (size_t label = mine.first; label < mine.end; label++)
        move_centre(cluster, label);
    ant_barrier(); /* they have been read, and the centres written */
}

void km_centres_move(struct km_cluster *cluster) {
    struct km_sums *sums = &cluster->sums;
    struct reader *points = &cluster->points;
    for (size_t first = 0; first < cluster->k; first = sums->labels.end) {
        sums->labels = (struct range){first, smaller(first + sums->max_rows, cluster->k)};
        reader_start(points);
        ant_on_cluster(clear_sums, cluster);
        while (reader_next(points)) {
            ant_dma_copy(cluster->labels, cluster->job.labels + points->now.first,
                         (extent_of(points->now)) * sizeof *cluster->labels);
            ant_on_cluster(add_chunk, cluster);
        }
        ant_on_cluster(move_my_centres, cluster);
    }
}
