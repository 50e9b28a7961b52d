/* Tasks differ in size a hundredfold, and a long one may be among the last. So as the pool empties,
 * a search spawns the branches that it has yet to try, for idle harts to steal. */
#include "apps/cap/tsp/search.h"

#include "apps/helpers/share.h"

enum {
    NODES_PER_POLL = 160,
    /* A node is shared if it has so many towns left. A search can spawn its branches only while it
     * is there, so the larger ones are spawned early, in the last part of the pool. */
    TOWNS_TO_SHARE = 5,
    TOWNS_TO_SHARE_EARLY = 9,
    LAST_PART = 6,
    MAX_SHARED_STEPS = 10, /* each takes several frames of the stack */
};

struct tsp_cluster *tsp_clusters[ANT_MAX_HARTS];

/* A node whose branches have been spawned. */
struct split_point {
    struct search *search;
    unsigned hart; /* whose search that is */
    const struct node *node;
    int64_t lower_bound, limit;
    size_t shared_steps;
    ant_atomic_t taken;
    uint8_t ranks[TSP_MAX_TOWNS];
};

struct search tsp_search_begin(void) {
    struct tsp_cluster *cluster = tsp_clusters[ant_cluster()];
    return (struct search){cluster, cluster->graph, cluster->use_trees,
                           .until_poll = NODES_PER_POLL, .limit = TSP_NO_TOUR};
}

static void share_down_to(struct search *search, size_t towns_left) {
    size_t towns = search->graph.towns;
    search->shared_steps = smaller(towns - smaller(towns_left, towns), MAX_SHARED_STEPS);
}

static void poll_incumbent(struct search *search, size_t steps) {
    struct tsp_cluster *cluster = search->cluster;
    tsp_incumbent_poll(&cluster->incumbent, &search->path, steps, &search->limit);
    search->until_poll = NODES_PER_POLL;

    size_t claimed = ant_atomic_load(&cluster->claimed);
    if (claimed >= cluster->tasks)
        share_down_to(search, TOWNS_TO_SHARE);
    else if (claimed >= cluster->tasks - cluster->tasks / LAST_PART)
        share_down_to(search, TOWNS_TO_SHARE_EARLY);
}

static void close_tour(struct search *search, const struct node *node) {
    search->path.length = node->length + tsp_return_length(&search->graph, node->edges);
    if (search->path.length < search->limit)
        tsp_incumbent_update(&search->cluster->incumbent, &search->path, &search->limit);
}

static void take_edge(struct search *search, const struct node *node, int64_t lower_bound,
                      size_t rank) {
    const struct edge *edge = node->edges + rank;
    if (edge->length < search->limit - lower_bound) {
        struct node next = tsp_step(search, node, edge);
        tsp_search_below(search, &next);
    }
}

/* The node points into another cluster's graph, so the thief follows the path through its own. */
static __attribute__((noinline)) void steal(const struct split_point *split_point, size_t rank) {
    struct search search = tsp_search_begin();
    struct node node;
    ant_dma_copy(&node, split_point->node, sizeof node);
    ant_dma_copy(search.path.choices, split_point->search->path.choices, node.steps);
    node.edges = search.graph.edges;
    for (size_t step = 0; step < node.steps; step++)
        node.edges = node.edges[search.path.choices[step]].onward;
    search.limit = split_point->limit;
    search.shared_steps = split_point->shared_steps;
    take_edge(&search, &node, split_point->lower_bound, rank);
}

static uintptr_t take_next_edge(uintptr_t argument) {
    struct split_point *split_point = (struct split_point *)argument;
    size_t rank = split_point->ranks[ant_atomic_add(&split_point->taken, 1)];
    if (split_point->hart == ant_hart())
        take_edge(split_point->search, split_point->node, split_point->lower_bound, rank);
    else
        steal(split_point, rank);
    return 0;
}

/* The spawns are all alike, so that the edges are still taken shortest first. */
static __attribute__((noinline)) void share(struct search *search, const struct node *node,
                                            int64_t lower_bound, const struct edge *edge) {
    struct split_point split_point = {
        search, ant_hart(), node, lower_bound, search->limit, .shared_steps = search->shared_steps};
    size_t count = 0;
    for (; edge->length < search->limit - lower_bound; edge++)
        if (node->unvisited & edge->bit)
            split_point.ranks[count++] = edge->rank;

    ant_spawn_t spawn = {0};
    for (size_t i = 0; i < count; i++)
        spawn = ant_spawn(take_next_edge, (uintptr_t)&split_point);
    while (count--)
        ant_join(spawn);
}

void tsp_search_below(struct search *search, const struct node *node) {
    if (!node->unvisited) {
        close_tour(search, node);
        return;
    }
    if (!--search->until_poll)
        poll_incumbent(search, node->steps);

    int64_t lower_bound = tsp_lower_bound(search, node);
    int64_t slack = search->limit - lower_bound;
    uint32_t unvisited = node->unvisited;
    for (const struct edge *edge = node->edges; edge->length < slack; edge++) {
        if (!(unvisited & edge->bit))
            continue;
        if (node->steps < search->shared_steps) {
            share(search, node, lower_bound, edge);
            return;
        }
        struct node next = tsp_step(search, node, edge);
        tsp_search_below(search, &next);
        slack = search->limit - lower_bound;
    }
}
