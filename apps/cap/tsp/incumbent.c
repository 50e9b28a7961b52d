#include "apps/cap/tsp/incumbent.h"

#include <string.h>

enum { MAILBOX_SLOTS = 16 };

_Static_assert(sizeof(struct path_key) <= ANT_MESSAGE_MAX, "a tour is sent as one message");

/* Whether `path` may lead to a tour that comes no later than `other`. */
static bool may_precede(const struct path_key *path, size_t steps, const struct path_key *other) {
    return memcmp(path->choices, other->choices, steps) <= 0;
}

static bool keep_better(struct path_key *best, const struct path_key *tour) {
    if (tour->length > best->length ||
        (tour->length == best->length && may_precede(best, TSP_MAX_TOWNS, tour)))
        return false;
    *best = *tour;
    return true;
}

static void combine_best(void *into, const void *from, size_t count) {
    for (size_t i = 0; i < count; i++)
        keep_better((struct path_key *)into + i, (const struct path_key *)from + i);
}

static void combine_peers(void *into, const void *from, size_t count) {
    struct peer *peers = into;
    for (size_t i = 0; i < count; i++)
        if (!peers[i].box)
            peers[i] = ((const struct peer *)from)[i];
}

void tsp_incumbent_open(struct incumbent *incumbent) {
    *incumbent = (struct incumbent){
        .best.length = TSP_NO_TOUR,
        .peers = ant_app_scratch(ant_clusters() * sizeof *incumbent->peers),
    };
    ant_mailbox_t *box = ant_mailbox_create(ant_cluster(), MAILBOX_SLOTS);
    if (!box)
        ant_app_refuse("too little scratch: cluster %u has no room for a mailbox; raise SCRATCH",
                       ant_cluster());
    for (unsigned i = 0; i < ant_clusters(); i++)
        incumbent->peers[i] = (struct peer){.box = i == ant_cluster() ? box : NULL};
    ant_reduce_all(incumbent->peers, ant_clusters(), sizeof *incumbent->peers, combine_peers);
}

void tsp_incumbent_close(struct incumbent *incumbent) {
    ant_reduce(0, &incumbent->best, 1, sizeof incumbent->best, combine_best);
    ant_mailbox_destroy(incumbent->peers[ant_cluster()].box);
    ant_free(incumbent->peers);
}

/* A full mailbox is tried again later. To wait would be to hang, if its cluster has finished. */
static void send(struct incumbent *incumbent) {
    incumbent->to_send = false;
    for (unsigned i = 0; i < ant_clusters(); i++) {
        struct peer *peer = &incumbent->peers[i];
        if (i != ant_cluster() && (incumbent->is_new || peer->behind))
            peer->behind =
                !ant_mailbox_try_send(peer->box, &incumbent->best, sizeof incumbent->best);
        incumbent->to_send |= peer->behind;
    }
    incumbent->is_new = false;
}

static void receive(struct incumbent *incumbent) {
    struct path_key received;
    while (ant_mailbox_try_receive(incumbent->peers[ant_cluster()].box, &received, sizeof received,
                                   NULL))
        keep_better(&incumbent->best, &received);
}

void tsp_incumbent_poll(struct incumbent *incumbent, const struct path_key *path, size_t steps,
                        int64_t *limit) {
    if (!ant_try_lock(&incumbent->lock))
        return;
    receive(incumbent);
    if (incumbent->to_send)
        send(incumbent);
    *limit = incumbent->best.length + may_precede(path, steps, &incumbent->best);
    ant_unlock(&incumbent->lock);
}

void tsp_incumbent_update(struct incumbent *incumbent, const struct path_key *tour,
                          int64_t *limit) {
    ant_lock(&incumbent->lock);
    receive(incumbent);
    if (keep_better(&incumbent->best,
                    tour)) /* they come in bursts, and the next poll sends the last */
        incumbent->to_send = incumbent->is_new = true;
    *limit = incumbent->best.length + !may_precede(&incumbent->best, TSP_MAX_TOWNS, tour);
    ant_unlock(&incumbent->lock);
}
