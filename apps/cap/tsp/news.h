/* The best tour so far. A cluster's harts share a record, and tell the other clusters by mailbox
 * when they break it. Nobody waits for news: a stale record only prunes less. */
#ifndef APPS_CAP_TSP_NEWS_H
#define APPS_CAP_TSP_NEWS_H

#include "apps/cap/tsp/tsp.h"

#define TSP_NO_TOUR (INT64_MAX / 2)

/* A step is noted as its road's rank, so paths sort in the order of a serial search. Of two equal
 * tours the earlier wins: the result is that search's, whoever finds what first. */
struct record {
    int64_t length;
    uint8_t choices[TSP_MOST_TOWNS];
};

struct peer {
    ant_mailbox_t *box;
    bool behind; /* it has yet to be sent this cluster's record */
};

struct news {
    ant_lock_t lock; /* for all below */
    struct record best;
    struct peer *peers; /* one for each cluster */
    bool is_fresh;      /* no peer has been sent it */
    bool to_send;
};

/* One hart of each cluster calls these. Closing gives cluster 0 the best record of all. */
void tsp_news_open(struct news *news);
void tsp_news_close(struct news *news);

/* Both exchange news, and lower the length that a tour has to stay below: one that begins with
 * those steps or comes later, and one that comes after the tour that is entered. The first leaves
 * the limit as it is, rather than wait for another hart. */
void tsp_news_exchange(struct news *news, const struct record *path, size_t steps, int64_t *limit);
void tsp_news_enter(struct news *news, const struct record *tour, int64_t *limit);

#endif
