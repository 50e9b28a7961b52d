/* The best tour so far. A cluster's harts share a record, and tell the other clusters by mailbox
 * when they break it. Nobody waits for news: a stale record only prunes less. */
#ifndef APPS_CAP_TSP_NEWS_H
#define APPS_CAP_TSP_NEWS_H

#include "apps/cap/tsp/tsp.h"

/* Tasks are numbered in the order of a serial search. Of two equal tours the earlier task's wins,
 * so the result is that search's, whoever finds what first. */
struct record {
    int64_t length;
    size_t task;
    uint8_t tour[TSP_MOST_TOWNS];
};

struct peer {
    ant_mailbox_t *box;
    bool behind; /* it has yet to be sent this cluster's record */
};

struct news {
    ant_lock_t lock; /* for all below */
    struct record best;
    struct peer *peers; /* one for each cluster */
    bool to_send;
};

/* One hart of each cluster calls these. After closing, each has the best record of all. */
void tsp_news_open(struct news *news);
void tsp_news_close(struct news *news);

/* Enters a tour, unless `found` is NULL, and exchanges news. Returns the length that a tour of
 * that task has to stay below. */
int64_t tsp_news_exchange(struct news *news, size_t task, const struct record *found);

#endif
