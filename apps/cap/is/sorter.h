/* What the parts of the sort share; kernel.c tells how they fit together. */
#ifndef APPS_CAP_IS_SORTER_H
#define APPS_CAP_IS_SORTER_H

#include "apps/cap/is/is.h"
#include "apps/cap/is/radix.h"

/* The fewest keys of a bucket that a run should have on average: each such piece is a transfer. */
#define IS_SHORTEST_PIECE 32

/* A stretch of an array of keys. */
struct span {
    uint32_t first, end;
};

/* A hart's state, on its stack. All clusters have the same sizes. */
struct sorter {
    struct is job;
    struct team alone, together;
    size_t hart_capacity, cluster_capacity; /* keys in one buffer of either team */

    /* The hart's own, for gathering that many pieces at a time. */
    size_t max_pieces;
    struct span *pieces;
    ant_dma_t *transfers;

    /* The cluster's. Each has a word for every bucket, and one for the end. */
    uint32_t *row;    /* where buckets start in the latest run */
    uint32_t *starts; /* where they start in job.sorted */

    /* In DRAM. */
    uint32_t *table;      /* every run's row */
    struct span *pending; /* a stack of the buckets that are still to be divided */
    size_t pending_count;

    /* How the span in hand is divided. */
    struct span span;
    size_t runs;
    struct digit digit;
};

static inline size_t length_of(struct span span) {
    return span.end - span.first;
}

/* All harts call these. The first takes the span from `from` to runs in job.keys, and fills the
 * table and `starts`. The second takes it on to job.sorted. */
void is_scatter(struct sorter *sorter, const uint32_t *from);
void is_sort_buckets(struct sorter *sorter);

/* A bucket's pieces in some of the runs: count their keys, or start to copy them end to end. */
size_t is_gather_count(const struct sorter *sorter, size_t bucket, struct range runs);
void is_gather_start(const struct sorter *sorter, size_t bucket, struct range runs, uint32_t *to);
void is_gather_wait(const struct sorter *sorter);

#endif
