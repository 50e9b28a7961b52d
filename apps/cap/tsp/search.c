/* Tasks differ in size a hundredfold, and a long one may be among the last. So as the pool runs
 * dry, a search spawns the branches that it has yet to try, for idle harts to steal. */
#include "apps/cap/tsp/search.h"

#include "apps/helpers/share.h"

enum {
    PLACES_BETWEEN_NEWS = 160,
    /* A place is shared if it has so many towns left. A search can offer one only while it is
     * there, so the larger ones are offered ahead of the need, in the last part of the pool. */
    TOWNS_TO_SHARE = 5,
    TOWNS_TO_SHARE_EARLY = 9,
    LAST_PART = 6,
    MOST_SHARED_STEPS = 10, /* each takes several frames of the stack */
};

struct tsp_cluster *tsp_clusters[ANT_MAX_HARTS];

/* A place whose roads are on offer. */
struct junction {
    struct search *search;
    unsigned hart; /* whose search that is */
    const struct place *place;
    int64_t committed, limit;
    size_t shared_steps;
    ant_atomic_t taken;
    uint8_t ranks[TSP_MOST_TOWNS];
};

struct search tsp_search_begin(void) {
    struct tsp_cluster *cluster = tsp_clusters[ant_cluster()];
    return (struct search){cluster, cluster->map, cluster->use_trees,
                           .until_news = PLACES_BETWEEN_NEWS, .limit = TSP_NO_TOUR};
}

static void share_down_to(struct search *search, size_t towns_left) {
    size_t towns = search->map.towns;
    search->shared_steps = smaller(towns - smaller(towns_left, towns), MOST_SHARED_STEPS);
}

static void hear_news(struct search *search, size_t steps) {
    struct tsp_cluster *cluster = search->cluster;
    tsp_news_exchange(&cluster->news, &search->path, steps, &search->limit);
    search->until_news = PLACES_BETWEEN_NEWS;

    size_t drawn = ant_atomic_load(&cluster->drawn);
    if (drawn >= cluster->tasks)
        share_down_to(search, TOWNS_TO_SHARE);
    else if (drawn >= cluster->tasks - cluster->tasks / LAST_PART)
        share_down_to(search, TOWNS_TO_SHARE_EARLY);
}

static void go_home(struct search *search, const struct place *place) {
    search->path.length = place->length + tsp_way_home(&search->map, place->roads);
    if (search->path.length < search->limit)
        tsp_news_enter(&search->cluster->news, &search->path, &search->limit);
}

static void take_road(struct search *search, const struct place *place, int64_t committed,
                      size_t rank) {
    const struct road *road = place->roads + rank;
    if (road->length < search->limit - committed) {
        struct place next = tsp_step(search, place, road);
        tsp_search_below(search, &next);
    }
}

/* The place points into another cluster's map, so the thief follows the path through its own. */
static __attribute__((noinline)) void steal(const struct junction *junction, size_t rank) {
    struct search search = tsp_search_begin();
    struct place place;
    ant_dma_copy(&place, junction->place, sizeof place);
    ant_dma_copy(search.path.choices, junction->search->path.choices, place.steps);
    place.roads = search.map.roads;
    for (size_t step = 0; step < place.steps; step++)
        place.roads = place.roads[search.path.choices[step]].onward;
    search.limit = junction->limit;
    search.shared_steps = junction->shared_steps;
    take_road(&search, &place, junction->committed, rank);
}

static uintptr_t take_next_road(uintptr_t argument) {
    struct junction *junction = (struct junction *)argument;
    size_t rank = junction->ranks[ant_atomic_add(&junction->taken, 1)];
    if (junction->hart == ant_hart())
        take_road(junction->search, junction->place, junction->committed, rank);
    else
        steal(junction, rank);
    return 0;
}

/* The spawns are all alike, so that the roads are still taken shortest first. */
static __attribute__((noinline)) void share(struct search *search, const struct place *place,
                                            int64_t committed, const struct road *road) {
    struct junction junction = {search,    ant_hart(),    place,
                                committed, search->limit, .shared_steps = search->shared_steps};
    size_t count = 0;
    for (; road->length < search->limit - committed; road++)
        if (place->unvisited & road->bit)
            junction.ranks[count++] = road->rank;

    ant_spawn_t spawn = {0};
    for (size_t i = 0; i < count; i++)
        spawn = ant_spawn(take_next_road, (uintptr_t)&junction);
    while (count--)
        ant_join(spawn);
}

void tsp_search_below(struct search *search, const struct place *place) {
    if (!place->unvisited) {
        go_home(search, place);
        return;
    }
    if (!--search->until_news)
        hear_news(search, place->steps);

    int64_t committed = tsp_committed(search, place);
    int64_t slack = search->limit - committed;
    uint32_t unvisited = place->unvisited;
    for (const struct road *road = place->roads; road->length < slack; road++) {
        if (!(unvisited & road->bit))
            continue;
        if (place->steps < search->shared_steps) {
            share(search, place, committed, road);
            return;
        }
        struct place next = tsp_step(search, place, road);
        tsp_search_below(search, &next);
        slack = search->limit - committed;
    }
}
