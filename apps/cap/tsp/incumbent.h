/* The incumbent: the best tour so far. A cluster's harts share a copy, and send improvements to the
 * other clusters by mailbox. No hart waits for one: a stale copy only prunes less. */
#ifndef APPS_CAP_TSP_INCUMBENT_H
#define APPS_CAP_TSP_INCUMBENT_H

#include "apps/cap/tsp/tsp.h"

#define TSP_NO_TOUR (INT64_MAX / 2)

/* A step is stored as its edge's rank, so paths sort in the order of a serial search. Of two equal
 * tours the earlier wins: the result is that search's, whoever finds what first. */
struct path_key {
    int64_t length;
    uint8_t choices[TSP_MAX_TOWNS];
};

struct peer {
    ant_mailbox_t *box;
    bool behind; /* it has yet to be sent this cluster's best tour */
};

struct incumbent {
    ant_lock_t lock; /* for all below */
    struct path_key best;
    struct peer *peers; /* one for each cluster */
    bool is_new;        /* no peer has been sent it */
    bool to_send;
};

/* One hart of each cluster calls these. Closing gives cluster 0 the best tour of all. */
void tsp_incumbent_open(struct incumbent *incumbent);
void tsp_incumbent_close(struct incumbent *incumbent);

/* Both receive better tours, and lower the length that a tour has to stay below: one that begins
 * with those steps or comes later, and one that comes after the tour that is given. The first
 * leaves the limit as it is, rather than wait for another hart. */
void tsp_incumbent_poll(struct incumbent *incumbent, const struct path_key *path, size_t steps,
                        int64_t *limit);
void tsp_incumbent_update(struct incumbent *incumbent, const struct path_key *tour, int64_t *limit);

#endif
