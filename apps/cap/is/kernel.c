/* A bucket sort in which a key crosses DRAM twice each way, and no hart is in the middle.
 *
 * Scatter: each cluster takes runs of the keys, orders each by bucket in its scratch, and puts it
 * back whole. A table records where each run has each bucket, and its sums give the buckets' places
 * in the output. So buckets have no fixed room that could overflow.
 *
 * Sort: a hart, or for a large bucket a cluster, gathers the bucket's pieces from all runs, sorts
 * them in scratch and stores them in their place.
 *
 * A bucket that is too large even for a cluster is gathered unsorted, and then goes through the
 * same two steps on the whole chip, by its next bits. */
#include "apps/cap/is/sorter.h"
#include "apps/helpers/collective.h"

enum {
    BUFFERS = 3,
    MIN_KEYS = 64, /* in a hart's buffer */
    MIN_BITS = 4,
    MAX_BITS = 11,
    /* At most these parts of a hart's scratch go to counters and to gathering. */
    COUNTER_PART = 4,
    GATHER_PART = 12,
    PIECE_BYTES = sizeof(ant_dma_t) + sizeof(struct span),
};

/* A cluster's scratch, on its leader's stack. */
struct layout {
    struct is job;
    unsigned harts, bits;
    size_t capacity, pieces; /* of each hart */
    char *memory;
};

/* There is a run for each cluster, and at most one more for every MIN_KEYS. A row has a word for
 * every IS_SHORTEST_PIECE keys and one more, or else three. */
static size_t table_words(size_t count) {
    return count / IS_SHORTEST_PIECE + 3 * (count / MIN_KEYS + ANT_MAX_HARTS);
}

/* Pending buckets do not overlap, and each has more than MIN_KEYS. */
size_t is_workspace(size_t count) {
    return table_words(count) + count / MIN_KEYS * (sizeof(struct span) / sizeof(uint32_t));
}

static size_t bytes_of(const struct layout *layout, size_t harts) {
    size_t values = (size_t)1 << layout->bits;
    size_t each = layout->pieces * PIECE_BYTES + values * sizeof(union counter) + sizeof(size_t) +
                  BUFFERS * layout->capacity * sizeof(uint32_t);
    return harts * each + 2 * (values + 1) * sizeof(uint32_t);
}

/* Divides `room` so that it serves the largest cluster. If it cannot, this asks for the least. */
static void choose_sizes(struct layout *layout, size_t room) {
    size_t harts = divide_up(ant_harts(), ant_clusters());
    size_t counters = room / harts / COUNTER_PART / sizeof(union counter);
    layout->bits = (unsigned)smaller(larger(bit_length(counters / 2), MIN_BITS), MAX_BITS);
    layout->pieces =
        smaller(room / harts / GATHER_PART / PIECE_BYTES, layout->job.count / MIN_KEYS) + 1;

    size_t left = room - smaller(room, bytes_of(layout, harts));
    size_t keys = left / harts / BUFFERS / sizeof(uint32_t);
    layout->capacity = larger(smaller(keys, layout->job.count), MIN_KEYS);
}

static void *take(char **memory, size_t count, size_t size) {
    void *block = *memory;
    *memory += count * size;
    return block;
}

static void give_buffers(struct team *team, uint32_t *buffers, size_t capacity) {
    team->keys = buffers;
    team->spare = buffers + capacity;
    team->in_flight = buffers + 2 * capacity;
}

/* Locates a hart's buffers in the cluster's memory, where the most aligned come first. */
static void place_buffers(struct sorter *sorter, const struct layout *layout) {
    char *memory = layout->memory;
    unsigned harts = layout->harts;
    unsigned rank = ant_hart_in_cluster();
    size_t values = (size_t)1 << layout->bits;
    ant_dma_t *transfers = take(&memory, harts * layout->pieces, sizeof *transfers);
    union counter *counters = take(&memory, harts * values, sizeof *counters);
    size_t *words = take(&memory, harts, sizeof *words);
    struct span *pieces = take(&memory, harts * layout->pieces, sizeof *pieces);
    uint32_t *buffers = take(&memory, harts * layout->capacity, BUFFERS * sizeof *buffers);
    uint32_t *rows = take(&memory, 2 * (values + 1), sizeof *rows);

    *sorter = (struct sorter){
        .job = layout->job,
        .alone = {0, 1, .counters = counters + rank * values, layout->bits, words + rank},
        .together = {rank, harts, .counters = counters, layout->bits, words},
        .hart_capacity = layout->capacity,
        .cluster_capacity = layout->capacity * (ant_harts() / ant_clusters()),
        .max_pieces = layout->pieces,
        .pieces = pieces + rank * layout->pieces,
        .transfers = transfers + rank * layout->pieces,
        .row = rows,
        .starts = rows + values + 1,
        .table = layout->job.workspace,
        .pending = (struct span *)(layout->job.workspace + table_words(layout->job.count)),
        .span = {0, (uint32_t)layout->job.count},
    };
    give_buffers(&sorter->alone, buffers + rank * layout->capacity * BUFFERS, layout->capacity);
    give_buffers(&sorter->together, buffers, sorter->cluster_capacity);
    __builtin_memset(sorter->transfers, 0, layout->pieces * sizeof *transfers);
}

static void sort_on_hart(void *layout) {
    struct sorter sorter;
    place_buffers(&sorter, layout);
    for (const uint32_t *from = sorter.job.keys;; from = sorter.job.sorted) {
        is_scatter(&sorter, from);
        is_sort_buckets(&sorter);
        if (!sorter.pending_count)
            return;
        ant_barrier(); /* the pending buckets are in place, and the table is free again */
        ant_dma_copy(&sorter.span, &sorter.pending[--sorter.pending_count], sizeof sorter.span);
    }
}

static void sort_on_cluster(void *job) {
    struct layout layout = {.harts = ant_cluster_harts(ant_cluster())};
    size_t room = ant_heap_info(ANT_CLUSTER).available;
    ant_dma_copy(&layout.job, job, sizeof layout.job);
    choose_sizes(&layout, min_of_clusters(room));

    layout.memory = ant_app_scratch(bytes_of(&layout, layout.harts));
    ant_on_cluster(sort_on_hart, &layout);
    ant_free(layout.memory);
}

void is_run(const struct is *job) {
    ant_on_clusters(sort_on_cluster, (void *)job);
}
