/* Facility location by local search. Opening a centre has a price. A point is opened if that lowers
 * cost and prices together, and with it those centres are closed whose points lose less than the
 * price by moving to it. The price is halved while there are too few centres; a move that would
 * leave too many is passed over. Every cluster takes the same decisions for itself. */
#include "apps/rodinia/streamcluster/members.h"

enum {
    TRIES_PER_CENTRE = 8, /* in a pass, for each of kmax */
    COSTLIEST_EVERY = 8,
    MIN_PROGRESS = 32, /* a pass that gains less than the cost over this is the last */
};

struct search {
    struct sc_members *members;
    uint32_t *centres;
    int64_t cost, price;
};

/* Returns the gain, if the point is opened. */
static int64_t try_point(struct search *search, size_t point) {
    struct sc_members *members = search->members;
    sc_members_evaluate(members, point);
    members->job.gains++;

    int64_t saved = members->sums[members->k];
    int64_t gain = saved - search->price;
    uint32_t kept = 0;
    for (size_t centre = 0; centre < members->k; centre++) {
        int64_t loss = members->sums[centre];
        members->renumbered[centre] = loss <= search->price ? SC_CLOSED : kept++;
        if (loss <= search->price) {
            saved -= loss;
            gain += search->price - loss;
        }
    }
    if (gain <= 0 || kept == members->job.kmax)
        return 0;

    for (size_t centre = 0; centre < members->k; centre++)
        if (members->renumbered[centre] != SC_CLOSED)
            search->centres[members->renumbered[centre]] = search->centres[centre];
    search->centres[kept] = (uint32_t)point;
    search->cost -= saved;
    sc_members_move(members, kept + 1);
    return gain;
}

/* Tries random points, or all if they are few. Now and then it tries the one that costs most, or
 * else a small cluster far from the rest might never be drawn. */
static int64_t make_pass(struct search *search) {
    struct sc_members *members = search->members;
    size_t count = members->chunk.count;
    size_t tries = smaller(TRIES_PER_CENTRE * (size_t)members->job.kmax, count);
    int64_t gain = 0;
    for (size_t i = 0; i < tries; i++) {
        if (i % COSTLIEST_EVERY == 0)
            gain += try_point(search, sc_members_costliest(members));
        size_t drawn = (size_t)(ant_random(0, members->job.gains) % count);
        gain += try_point(search, tries == count ? i : drawn);
    }
    return gain;
}

void sc_search(struct sc_members *members, uint32_t *centres) {
    int64_t kmin = members->job.kmin;
    struct search search = {members, centres, .cost = sc_members_open(members)};
    centres[0] = 0;
    search.price = search.cost / kmin;
    while (search.cost) {
        int64_t mean = search.cost / kmin;
        if (members->k < (size_t)kmin)
            search.price = (search.price < mean ? search.price : mean) / 2;
        int64_t gain = make_pass(&search);
        if (members->k >= (size_t)kmin && gain <= search.cost / MIN_PROGRESS)
            return;
    }
}
