/* Half the distance from x to c is |x|^2/2 + |c|^2/2 - x.c, which takes one multiply-add for each
 * coordinate. That form loses digits, so it only rules centres out, with a margin for its errors.
 * The few that it lets through are measured as the definition says. So the labels do not depend
 * on how the products are rounded, or in what order they are added. */
#include "apps/cap/km/nearest.h"

#include <float.h>
#include <math.h>

#define INLINE static inline __attribute__((always_inline))

enum { PAIRS = KM_TILE * KM_TILE };
/* rvv.S has a centre in each 64 bits of four registers. Its scores take room on the stack. */
enum { VECTOR_BITS_PER_CENTRE = 64 / 4, MAX_LANES = 64 };

/* A point in its search. */
struct query {
    const double *row;
    double half_norm, distance;
    double limit; /* no centre whose score is above this can be nearer */
    size_t label;
};

/* |row|^2/2, less its share of all that rounding can do to a score, a limit and a distance. */
static double low_half_norm(const double *row, size_t dims) {
    double norm = 0;
#pragma GCC unroll 4
    for (size_t d = 0; d < dims; d++)
        norm = fma(row[d], row[d], norm);
    return norm * (0.5 - (double)(4 * (dims + 4)) * DBL_EPSILON) - DBL_MIN;
}

void km_prepare_centre(double *centre, size_t dims) {
    centre[dims] = low_half_norm(centre, dims);
}

/* The inner loop: for each point x and centre c of a tile, the score |c|^2/2 - x.c. */
INLINE void score_tile(double scores[PAIRS], const double *const points[KM_TILE],
                       const double *const centres[KM_TILE], size_t dims) {
#pragma GCC unroll 16
    for (size_t i = 0; i < PAIRS; i++)
        scores[i] = centres[i % KM_TILE][dims];
#pragma GCC unroll 8
    for (size_t d = 0; d < dims; d++)
#pragma GCC unroll 16
        for (size_t i = 0; i < PAIRS; i++)
            scores[i] = fma(-points[i / KM_TILE][d], centres[i % KM_TILE][d], scores[i]);
}

INLINE void set_nearest(struct query *query, size_t label, double distance) {
    query->label = label;
    query->distance = distance;
    query->limit = distance / 2 - query->half_norm;
}

INLINE void measure(struct query *query, const double *centre, size_t label, size_t dims) {
    double distance = 0;
#pragma GCC unroll 4
    for (size_t d = 0; d < dims; d++)
        distance += (query->row[d] - centre[d]) * (query->row[d] - centre[d]);
    if (distance < query->distance)
        set_nearest(query, label, distance);
}

/* Here and below, a tile that is not full repeats its last row, which does no harm. */
static __attribute__((noinline)) void search(struct query queries[KM_TILE], const double *rows,
                                             struct range labels, size_t dims) {
    const double *points[KM_TILE];
#pragma GCC unroll 4
    for (size_t p = 0; p < KM_TILE; p++)
        points[p] = queries[p].row;

    for (size_t label = labels.first; label < labels.end; label += KM_TILE) {
        const double *centres[KM_TILE];
        double scores[PAIRS];
#pragma GCC unroll 4
        for (size_t c = 0; c < KM_TILE; c++) {
            centres[c] = rows;
            if (label + c + 1 < labels.end)
                rows += dims + 1;
        }
        score_tile(scores, points, centres, dims);
#pragma GCC unroll 16
        for (size_t i = 0; i < PAIRS; i++)
            if (__builtin_expect(scores[i] <= queries[i / KM_TILE].limit, 0))
                measure(&queries[i / KM_TILE], centres[i % KM_TILE], label + i % KM_TILE, dims);
    }
}

/* For each point, gives the first of `count` centres whose score is within the point's limit, and
 * a row of `scores`; or SIZE_MAX, if there is none. */
void km_score_rvv(double *scores, size_t firsts[KM_TILE], const double *const points[KM_TILE],
                  const double *centres, size_t count, size_t dims, double limit_0, double limit_1,
                  double limit_2, double limit_3);

static __attribute__((noinline)) void search_on_vectors(struct query queries[KM_TILE],
                                                        const double *rows, struct range labels,
                                                        size_t dims, size_t lanes) {
    const double *points[] = {queries[0].row, queries[1].row, queries[2].row, queries[3].row};
    double scores[KM_TILE * lanes];
    size_t firsts[KM_TILE];

    for (size_t label = labels.first; label < labels.end; label += lanes) {
        size_t count = smaller(lanes, labels.end - label);
        km_score_rvv(scores, firsts, points, rows, count, dims, queries[0].limit, queries[1].limit,
                     queries[2].limit, queries[3].limit);
#pragma GCC unroll 4
        for (size_t p = 0; p < KM_TILE; p++)
            for (size_t c = firsts[p]; c < count; c++)
                if (scores[p * count + c] <= queries[p].limit)
                    measure(&queries[p], rows + c * (dims + 1), label + c, dims);
        rows += count * (dims + 1);
    }
}

/* Without `lanes`, on scalars. */
INLINE void assign(const struct km_points *points, const double *centres, struct range labels,
                   size_t lanes) {
    for (size_t first = 0; first < points->count; first += KM_TILE) {
        struct query queries[KM_TILE];
        for (size_t p = 0; p < KM_TILE; p++) {
            size_t i = smaller(first + p, points->count - 1);
            queries[p].row = points->rows + i * points->dims;
            queries[p].half_norm = low_half_norm(queries[p].row, points->dims);
            if (labels.first)
                set_nearest(&queries[p], points->labels[i], points->distances[i]);
            else
                set_nearest(&queries[p], 0, INFINITY);
        }
        if (lanes)
            search_on_vectors(queries, centres, labels, points->dims, lanes);
        else
            search(queries, centres, labels, points->dims);
        size_t taken = smaller(KM_TILE, points->count - first);
#pragma GCC unroll 4
        for (size_t p = 0; p < taken; p++) {
            points->labels[first + p] = (uint32_t)queries[p].label;
            points->distances[first + p] = queries[p].distance;
        }
    }
}

static __attribute__((noinline)) void
assign_on_scalars(const struct km_points *points, const double *centres, struct range labels) {
    assign(points, centres, labels, 0);
}

void km_nearest(const struct km_points *points, const double *centres, struct range labels) {
    /* Empty lanes take as long as full ones, so a few centres are quicker without. */
    size_t lanes = smaller(ant_vector_bits() / VECTOR_BITS_PER_CENTRE, MAX_LANES);
    if (ant_vector_bits() && labels.end - labels.first > lanes / 2)
        assign(points, centres, labels, lanes);
    else
        assign_on_scalars(points, centres, labels);
}
