/* The distances, as the search wants them. Each cluster makes its own copy in scratch. */
#ifndef APPS_CAP_TSP_GRAPH_H
#define APPS_CAP_TSP_GRAPH_H

#include "apps/cap/tsp/tsp.h"

struct edge {
    int64_t length;
    const struct edge *onward; /* the edges from where it leads */
    uint32_t bit;              /* that town, as a set */
    uint8_t to;
    uint8_t rank; /* its place in its row */
};

struct graph {
    size_t towns;
    int32_t *distances;
    int32_t *either_way; /* the shorter of the two directions */
    /* A row for each town: its edges to all others, shortest first, and then a sentinel. */
    struct edge *edges;
};

/* Takes the cluster's scratch and harts. */
void tsp_graph_open(struct graph *graph, const struct tsp *job);
void tsp_graph_close(struct graph *graph);

/* No path through all of `towns`, and on to town 0, is shorter than this. */
int64_t tsp_tree_bound(const struct graph *graph, uint32_t towns);

static inline const struct edge *tsp_edges_from(const struct graph *graph, size_t town) {
    return graph->edges + town * graph->towns;
}

/* From the town that has those edges to town 0. Both tables have rows of the same length. */
static inline int32_t tsp_return_length(const struct graph *graph, const struct edge *edges) {
    return graph->distances[edges - graph->edges];
}

#endif
