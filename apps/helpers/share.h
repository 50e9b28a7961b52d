/* Dividing work evenly. */
#ifndef APPS_HELPERS_SHARE_H
#define APPS_HELPERS_SHARE_H

#include <antler.h>

/* From `first`, and before `end`. */
struct range {
    size_t first, end;
};

static inline size_t extent_of(struct range range) {
    return range.end - range.first;
}

static inline size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

static inline size_t larger(size_t a, size_t b) {
    return a > b ? a : b;
}

static inline size_t divide_up(size_t a, size_t b) {
    return (a + b - 1) / b;
}

static inline size_t round_up(size_t a, size_t multiple) {
    return divide_up(a, multiple) * multiple;
}

/* What falls to `taken` parts from part `first` on, when `count` items are cut into `parts`. */
static inline struct range share_of(size_t count, size_t first, size_t taken, size_t parts) {
    return (struct range){(size_t)((uint64_t)count * first / parts),
                          (size_t)((uint64_t)count * (first + taken) / parts)};
}

/* One of that many nearly equal parts. */
static inline struct range nth_part(struct range whole, size_t index, size_t parts) {
    struct range part = share_of(extent_of(whole), index, 1, parts);
    return (struct range){whole.first + part.first, whole.first + part.end};
}

/* A cluster's items, in proportion to its harts. */
static inline struct range cluster_share(size_t count, unsigned cluster) {
    return share_of(count, ant_cluster_first_hart(cluster), ant_cluster_harts(cluster),
                    ant_harts());
}

/* The caller's part of items that its cluster's harts share. */
static inline struct range hart_share(size_t count) {
    return share_of(count, ant_hart_in_cluster(), 1, ant_cluster_harts(ant_cluster()));
}

#endif
