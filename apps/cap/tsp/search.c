/* Tasks differ in size a hundredfold, and a long one may be among the last. So once the pool is
 * dry, a search spawns the branches that it has yet to try, for idle harts to steal. */
#include "apps/cap/tsp/search.h"

enum {
    PLACES_BETWEEN_NEWS = 128,
    FEWEST_TOWNS_TO_SHARE = 8,
};

struct tsp_cluster *tsp_clusters[ANT_MAX_HARTS];

/* The ways on from a place, from one of its roads on. */
struct branches {
    struct search *search;
    unsigned hart;
    struct place place;
    int64_t committed;
    size_t first_rank;
};

struct search tsp_search_begin(void) {
    struct tsp_cluster *cluster = tsp_clusters[ant_cluster()];
    return (struct search){cluster, cluster->map, cluster->use_trees, .until_news = 1,
                           .limit = TSP_NO_TOUR};
}

static void hear_news(struct search *search, size_t steps) {
    struct tsp_cluster *cluster = search->cluster;
    search->limit = tsp_news_exchange(&cluster->news, &search->path, steps);
    search->until_news = PLACES_BETWEEN_NEWS;
    search->pool_is_dry = ant_atomic_load(cluster->next_task) >= cluster->tasks;
}

static void go_home(struct search *search, const struct place *place) {
    search->path.length = place->length + tsp_way_home(&search->map, place->roads);
    if (search->path.length < search->limit)
        search->limit = tsp_news_enter(&search->cluster->news, &search->path);
}

static bool is_worth_sharing(const struct search *search, const struct place *place) {
    return search->pool_is_dry && place->steps + FEWEST_TOWNS_TO_SHARE < search->map.towns;
}

static uintptr_t take_branches(uintptr_t argument);

/* Takes the first branch, and leaves the rest to whoever comes for them. */
static void share(struct search *search, const struct place *place, int64_t committed,
                  size_t first_rank) {
    const struct road *road = place->roads + first_rank;
    while (road->length < search->limit - committed && !(place->unvisited & road->bit))
        road++;
    if (road->length >= search->limit - committed)
        return;

    struct branches rest = {search, ant_hart(), *place, committed, road->rank + 1U};
    ant_spawn_t spawn = ant_spawn(take_branches, (uintptr_t)&rest);
    struct place next = tsp_step(search, place, road);
    if (is_worth_sharing(search, &next))
        share(search, &next, tsp_committed(search, &next), 0);
    else
        tsp_search_below(search, &next);
    ant_join(spawn);
}

/* The place points into another cluster's map, so the thief follows the path through its own. */
static __attribute__((noinline)) void steal(const struct branches *theirs) {
    struct branches branches;
    struct search search = tsp_search_begin();
    ant_dma_copy(&branches, theirs, sizeof branches);
    ant_dma_copy(search.path.choices, branches.search->path.choices, branches.place.steps);
    branches.place.roads = search.map.roads;
    for (size_t step = 0; step < branches.place.steps; step++)
        branches.place.roads = branches.place.roads[search.path.choices[step]].onward;
    hear_news(&search, branches.place.steps);
    share(&search, &branches.place, branches.committed, branches.first_rank);
}

static uintptr_t take_branches(uintptr_t argument) {
    const struct branches *branches = (const struct branches *)argument;
    if (branches->hart == ant_hart())
        share(branches->search, &branches->place, branches->committed, branches->first_rank);
    else
        steal(branches);
    return 0;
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
        if (is_worth_sharing(search, place)) {
            share(search, place, committed, road->rank);
            return;
        }
        struct place next = tsp_step(search, place, road);
        tsp_search_below(search, &next);
        slack = search->limit - committed;
    }
}
