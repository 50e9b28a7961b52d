#include "apps/cap/tsp/news.h"

#include <string.h>

enum { MAILBOX_SLOTS = 16 };

_Static_assert(sizeof(struct record) <= ANT_MESSAGE_MAX, "a record is sent as one message");

/* Whether `path` may lead to a tour that comes no later than `other`. */
static bool may_precede(const struct record *path, size_t steps, const struct record *other) {
    return memcmp(path->choices, other->choices, steps) <= 0;
}

static bool enter(struct record *best, const struct record *tour) {
    if (tour->length > best->length ||
        (tour->length == best->length && may_precede(best, TSP_MOST_TOWNS, tour)))
        return false;
    *best = *tour;
    return true;
}

static void enter_each(void *into, const void *from, size_t count) {
    for (size_t i = 0; i < count; i++)
        enter((struct record *)into + i, (const struct record *)from + i);
}

static void learn_addresses(void *into, const void *from, size_t count) {
    struct peer *peers = into;
    for (size_t i = 0; i < count; i++)
        if (!peers[i].box)
            peers[i] = ((const struct peer *)from)[i];
}

void tsp_news_open(struct news *news) {
    *news = (struct news){
        .best.length = TSP_NO_TOUR,
        .peers = ant_app_scratch(ant_clusters() * sizeof *news->peers),
    };
    ant_mailbox_t *box = ant_mailbox_create(ant_cluster(), MAILBOX_SLOTS);
    if (!box)
        ant_app_refuse("too little scratch: cluster %u has no room for a mailbox; raise SCRATCH",
                       ant_cluster());
    for (unsigned i = 0; i < ant_clusters(); i++)
        news->peers[i] = (struct peer){.box = i == ant_cluster() ? box : NULL};
    ant_reduce_all(news->peers, ant_clusters(), sizeof *news->peers, learn_addresses);
}

void tsp_news_close(struct news *news) {
    ant_reduce(0, &news->best, 1, sizeof news->best, enter_each);
    ant_mailbox_destroy(news->peers[ant_cluster()].box);
    ant_free(news->peers);
}

/* A full mailbox is tried again later. To wait would be to hang, if its cluster has finished. */
static void send(struct news *news) {
    news->to_send = false;
    for (unsigned i = 0; i < ant_clusters(); i++) {
        struct peer *peer = &news->peers[i];
        if (i != ant_cluster() && (news->is_fresh || peer->behind))
            peer->behind = !ant_mailbox_try_send(peer->box, &news->best, sizeof news->best);
        news->to_send |= peer->behind;
    }
    news->is_fresh = false;
}

static void receive(struct news *news) {
    struct record heard;
    while (ant_mailbox_try_receive(news->peers[ant_cluster()].box, &heard, sizeof heard, NULL))
        enter(&news->best, &heard);
}

void tsp_news_exchange(struct news *news, const struct record *path, size_t steps, int64_t *limit) {
    if (!ant_try_lock(&news->lock))
        return;
    receive(news);
    if (news->to_send)
        send(news);
    *limit = news->best.length + may_precede(path, steps, &news->best);
    ant_unlock(&news->lock);
}

void tsp_news_enter(struct news *news, const struct record *tour, int64_t *limit) {
    ant_lock(&news->lock);
    receive(news);
    if (enter(&news->best, tour)) /* they come in bursts, and the next exchange sends the last */
        news->to_send = news->is_fresh = true;
    *limit = news->best.length + !may_precede(&news->best, TSP_MOST_TOWNS, tour);
    ant_unlock(&news->lock);
}
