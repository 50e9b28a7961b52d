/* One hart's depth-first search, below a given path. */
#ifndef APPS_CAP_TSP_SEARCH_H
#define APPS_CAP_TSP_SEARCH_H

#include "apps/cap/tsp/graph.h"
#include "apps/cap/tsp/incumbent.h"

/* What a cluster's harts share, in its scratch. */
struct tsp_cluster {
    struct graph graph;
    struct incumbent incumbent;
    bool use_trees;
    ant_atomic_t *next_task; /* the chip's pool */
    ant_atomic_t claimed;    /* by this cluster, lately: an estimate of the pool's progress */
    size_t tasks;
};

/* By number, so that a hart that steals a branch finds its own. */
extern struct tsp_cluster *tsp_clusters[ANT_MAX_HARTS];

struct search {
    struct tsp_cluster *cluster;
    struct graph graph;
    bool use_trees;
    unsigned until_poll;
    size_t shared_steps;  /* nodes that are fewer steps away are shared */
    int64_t limit;        /* a tour has to be shorter than this */
    struct path_key path; /* the steps so far */
};

/* A node of the search tree: a partial tour. */
struct node {
    size_t steps;
    const struct edge *edges; /* from its last town */
    uint32_t unvisited;
    int64_t length;
    int64_t min_out_sum; /* the sum of the unvisited towns' shortest edges */
};

/* For the calling hart, at town 0. */
struct search tsp_search_begin(void);

/* Tries every way on from there. A search must be given its nodes in depth-first order. */
void tsp_search_below(struct search *search, const struct node *node);

/* No tour that goes on from there is shorter than this and its next edge together. */
static inline int64_t tsp_lower_bound(const struct search *search, const struct node *node) {
    int64_t tree = search->use_trees ? tsp_tree_bound(&search->graph, node->unvisited) : 0;
    return node->length + (tree > node->min_out_sum ? tree : node->min_out_sum);
}

static inline struct node tsp_step(struct search *search, const struct node *from,
                                   const struct edge *edge) {
    search->path.choices[from->steps] = edge->rank;
    return (struct node){
        .steps = from->steps + 1,
        .edges = edge->onward,
        .unvisited = from->unvisited ^ edge->bit,
        .length = from->length + edge->length,
        .min_out_sum = from->min_out_sum - edge->onward->length,
    };
}

#endif
