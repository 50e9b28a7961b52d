/* One hart's depth-first search, below a given path. */
#ifndef APPS_CAP_TSP_SEARCH_H
#define APPS_CAP_TSP_SEARCH_H

#include "apps/cap/tsp/map.h"
#include "apps/cap/tsp/news.h"

/* What a cluster's harts share, in its scratch. */
struct tsp_cluster {
    struct map map;
    struct news news;
    bool use_trees;
    ant_atomic_t *next_task; /* the chip's pool */
    ant_atomic_t drawn;      /* by this cluster, lately: it tells how far the pool has got */
    size_t tasks;
};

/* By number, so that a hart that steals a branch finds its own. */
extern struct tsp_cluster *tsp_clusters[ANT_MAX_HARTS];

struct search {
    struct tsp_cluster *cluster;
    struct map map;
    bool use_trees;
    unsigned until_news;
    size_t shared_steps; /* places that are fewer steps away are shared */
    int64_t limit;       /* a tour has to be shorter than this */
    struct record path;  /* the steps so far */
};

/* Where a path has got to. */
struct place {
    size_t steps;
    const struct road *roads; /* from its last town */
    uint32_t unvisited;
    int64_t length;
    int64_t ways_out; /* the sum of the unvisited towns' cheapest */
};

/* For the calling hart, at town 0. */
struct search tsp_search_begin(void);

/* Tries every way on from there. A search must be given its places in depth-first order. */
void tsp_search_below(struct search *search, const struct place *place);

/* No tour that goes on from there is shorter than this and its next road together. */
static inline int64_t tsp_committed(const struct search *search, const struct place *place) {
    int64_t tree = search->use_trees ? tsp_tree_bound(&search->map, place->unvisited) : 0;
    return place->length + (tree > place->ways_out ? tree : place->ways_out);
}

static inline struct place tsp_step(struct search *search, const struct place *from,
                                    const struct road *road) {
    search->path.choices[from->steps] = road->rank;
    return (struct place){
        .steps = from->steps + 1,
        .roads = road->onward,
        .unvisited = from->unvisited ^ road->bit,
        .length = from->length + road->length,
        .ways_out = from->ways_out - road->onward->length,
    };
}

#endif
