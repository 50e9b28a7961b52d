/* Each hart takes a run of whole rows, with an equal share of the work, and streams their entries
 * through scratch. Each cluster has a copy of x; one that does not fit is read through the cache.
 */
#include "apps/parboil/spmv/spmv.h"

#include "apps/helpers/reader.h"
#include "apps/helpers/scratch.h"

enum { ROW_COST = 3 }; /* in entries */
enum { MIN_CHUNK = 8, MAX_CHUNK = 256 };

/* For each element of a chunk: two buffers of each of three readers, and y. */
#define ELEMENT_SIZE (2 * (2 * sizeof(uint32_t) + sizeof(double)) + sizeof(double))

struct cluster {
    struct spmv job;
    const double *x;
    size_t chunk;
};

struct entries {
    struct reader indices, values; /* in step */
    size_t next;
};

static size_t start_of(const struct sparse *a, size_t row) {
    uint32_t start;
    ant_dma_copy(&start, a->starts + row, sizeof start);
    return start;
}

static size_t first_row_of(const struct sparse *a, unsigned hart) {
    uint64_t work_before = (uint64_t)(a->entries + ROW_COST * a->rows) * hart / ant_harts();
    struct range rows = {0, (size_t)a->rows};
    while (rows.first < rows.end) {
        size_t middle = (rows.first + rows.end) / 2;
        if (start_of(a, middle) + (uint64_t)ROW_COST * middle < work_before)
            rows.first = middle + 1;
        else
            rows.end = middle;
    }
    return rows.first;
}

/* The sum of the products from the next entry, and before `end`. */
static double multiply_row(struct entries *entries, size_t end, const double *x) {
    const struct range *now = &entries->values.now;
    double sum = 0;
    while (entries->next < end) {
        if (entries->next == now->end) {
            reader_next(&entries->indices);
            reader_next(&entries->values);
        }
        const uint32_t *index =
            (const uint32_t *)entries->indices.chunk + (entries->next - now->first);
        const double *value = (const double *)entries->values.chunk + (entries->next - now->first);
        size_t count = smaller(end, now->end) - entries->next;
#pragma GCC unroll 8
        for (size_t i = 0; i < count; i++)
            sum += value[i] * x[index[i]];
        entries->next += count;
    }
    return sum;
}

static void multiply_share(void *argument) {
    struct cluster *cluster = argument;
    const struct spmv *job = &cluster->job;
    struct range rows = {first_row_of(&job->a, ant_hart()), first_row_of(&job->a, ant_hart() + 1)};
    struct range mine = {start_of(&job->a, rows.first), start_of(&job->a, rows.end)};
    struct reader ends = {.from = job->a.starts + 1, sizeof(uint32_t), rows, cluster->chunk};
    struct entries entries = {
        {.from = job->a.indices, sizeof(uint32_t), mine, cluster->chunk},
        {.from = job->values, sizeof(double), mine, cluster->chunk},
        mine.first,
    };
    struct reader *readers[] = {&ends, &entries.indices, &entries.values};
    for (size_t i = 0; i < sizeof readers / sizeof *readers; i++) {
        reader_open(readers[i]);
        reader_start(readers[i]);
    }
    double *y = scratch_or_dram(cluster->chunk * sizeof *y);

    while (reader_next(&ends)) {
        size_t count = extent_of(ends.now);
        for (size_t i = 0; i < count; i++)
            y[i] = multiply_row(&entries, ((const uint32_t *)ends.chunk)[i], cluster->x);
        ant_dma_copy(job->y + ends.now.first, y, count * sizeof *y);
    }

    ant_free(y);
    for (size_t i = 0; i < sizeof readers / sizeof *readers; i++)
        reader_close(readers[i]);
}

static void lead_cluster(void *job) {
    struct cluster cluster = {.job = *(struct spmv *)job};
    size_t x_size = (size_t)cluster.job.a.columns * sizeof(double);
    double *x = NULL;
    if (x_size <= ant_heap_info(ANT_CLUSTER).available / 4 * 3) {
        x = scratch_or_dram(x_size);
        ant_dma_copy(x, cluster.job.x, x_size);
    }
    cluster.x = x ? x : cluster.job.x;

    size_t room = ant_heap_info(ANT_CLUSTER).available / 2 / ant_cluster_harts(ant_cluster());
    cluster.chunk = smaller(larger(room / ELEMENT_SIZE, MIN_CHUNK), MAX_CHUNK);
    ant_on_cluster(multiply_share, &cluster);
    ant_free(x);
}

void spmv_run(const struct spmv *job) {
    struct spmv near = *job; /* in scratch */
    ant_on_clusters(lead_cluster, &near);
}
