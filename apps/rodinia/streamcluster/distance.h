/* Distances from rows that come from DRAM, a hart's share at a time. */
#ifndef APPS_RODINIA_STREAMCLUSTER_DISTANCE_H
#define APPS_RODINIA_STREAMCLUSTER_DISTANCE_H

#include "apps/helpers/reader.h"

enum { SC_AT_ONCE = 4, SC_DIMS_AT_ONCE = 8 };

/* Takes the next `count` coordinates of a point and of each row into the row's sum. */
static inline void sc_add_squares(const double **point, const double **rows, size_t count,
                                  double *sums) {
#pragma GCC unroll 4
    for (size_t i = 0; i < SC_AT_ONCE; i++) {
#pragma GCC unroll 8
        for (size_t d = 0; d < count; d++) {
            double difference = rows[i][d] - (*point)[d];
            sums[i] = __builtin_fma(difference, difference, sums[i]);
        }
        rows[i] += count;
    }
    *point += count;
}

/* The squared distances from `point` to SC_AT_ONCE rows. If fewer are `left`, the last repeats. */
static inline void sc_squares(const double *point, const double *first, size_t left, size_t dims,
                              double squares[SC_AT_ONCE]) {
    const double *rows[SC_AT_ONCE] = {first};
    double sums[SC_AT_ONCE] = {0};
#pragma GCC unroll 4
    for (size_t i = 1; i < SC_AT_ONCE; i++)
        rows[i] = i < left ? rows[i - 1] + dims : rows[i - 1];
    for (; dims >= SC_DIMS_AT_ONCE; dims -= SC_DIMS_AT_ONCE)
        sc_add_squares(&point, rows, SC_DIMS_AT_ONCE, sums);
    for (; dims; dims--)
        sc_add_squares(&point, rows, 1, sums);
#pragma GCC unroll 4
    for (size_t i = 0; i < SC_AT_ONCE; i++)
        squares[i] = sums[i];
}

/* What each hart may take for its reader. Some is left for the heap's own needs. */
static inline size_t sc_room_per_hart(void) {
    return ant_heap_info(ANT_CLUSTER).available / 4 * 3 / ant_cluster_harts(ant_cluster());
}

/* Opens a reader of the caller's share of `count` rows. They stay in scratch if they fit. */
static inline void sc_reader_open(struct reader *reader, const double *rows, size_t count,
                                  size_t dims, size_t room) {
    struct range mine = share_of(count, ant_hart(), 1, ant_harts());
    size_t fit = room / (dims * sizeof *rows);
    size_t max = extent_of(mine) <= fit ? extent_of(mine) : fit / 2;
    *reader = (struct reader){.from = rows, dims * sizeof *rows, mine, larger(max, 1), true};
    reader_open(reader);
}

#endif
