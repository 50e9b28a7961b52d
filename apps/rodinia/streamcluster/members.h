/* The points of a chunk, which the chip's harts share, and what can be asked of them all.
 *
 * One hart of each cluster makes the same calls, and gets the same answers. A point's cost is its
 * weight times its distance, as a whole number, so sums do not depend on their order. */
#ifndef APPS_RODINIA_STREAMCLUSTER_MEMBERS_H
#define APPS_RODINIA_STREAMCLUSTER_MEMBERS_H

#include "apps/helpers/reader.h"
#include "apps/rodinia/streamcluster/streamcluster.h"

#define SC_CLOSED UINT32_MAX

struct sc_members {
    struct streamcluster job;
    struct sc_list chunk;
    size_t k;
    int64_t *sums;        /* the answer: one for each centre, and one more */
    uint32_t *renumbered; /* each centre's next number, or SC_CLOSED */

    struct sc_share *shares; /* one for each hart */
    double *candidate;
    double scale;
    size_t room; /* in scratch, for each hart's coordinates */
};

/* Takes job and chunk. The chunk's first point becomes the only centre; the cost is returned. */
int64_t sc_members_open(struct sc_members *members);
void sc_members_close(struct sc_members *members);

/* Evaluates a candidate centre. sums[k] is the saving of the points that are closer to it,
 * and sums[c] what the rest of centre c's would lose by moving too. */
void sc_members_evaluate(struct sc_members *members, size_t point);

/* Moves the closer ones, and those of closed centres, to the candidate. It is the last
 * of `k` centres. */
void sc_members_move(struct sc_members *members, size_t k);

size_t sc_members_costliest(struct sc_members *members);

/* sums[c] is the weight of centre c's points. */
void sc_members_weigh(struct sc_members *members);

/* Reduces the chunk to centres, and gives their places in it. */
void sc_search(struct sc_members *members, uint32_t *centres);

#endif
