#include "apps/cap/tsp/graph.h"
#include "apps/helpers/scratch.h"

static int32_t shorter(int32_t a, int32_t b) {
    return a < b ? a : b;
}

static void sort_edges(void *argument, size_t from) {
    struct graph *graph = argument;
    size_t towns = graph->towns;
    struct edge *edges = graph->edges + from * towns;
    for (size_t to = 0, count = 0; to < towns; to++) {
        int32_t length = graph->distances[from * towns + to];
        graph->either_way[from * towns + to] = shorter(length, graph->distances[to * towns + from]);
        if (to == from)
            continue;
        size_t place = count++;
        for (; place && edges[place - 1].length > length; place--)
            edges[place] = edges[place - 1];
        edges[place] =
            (struct edge){length, tsp_edges_from(graph, to), UINT32_C(1) << to, .to = (uint8_t)to};
    }
    edges[towns - 1] = (struct edge){.length = INT64_MAX};
    for (size_t rank = 0; rank < towns; rank++)
        edges[rank].rank = (uint8_t)rank;
}

void tsp_graph_open(struct graph *graph, const struct tsp *job) {
    graph->towns = (size_t)job->towns;
    size_t pairs = graph->towns * graph->towns;
    graph->edges = scratch_or_dram(pairs * (sizeof *graph->edges + 2 * sizeof *graph->distances));
    graph->distances = (int32_t *)(graph->edges + pairs);
    graph->either_way = graph->distances + pairs;
    ant_dma_copy(graph->distances, job->distances, pairs * sizeof *graph->distances);
    ant_fork(ANT_THIS_CLUSTER, sort_edges, graph, graph->towns);
}

void tsp_graph_close(struct graph *graph) {
    ant_free(graph->edges);
}

/* Such a path spans the towns, in whichever direction it takes each edge. So it is no shorter than
 * their least spanning tree, found here by Prim's method, and the shortest edge to town 0. */
int64_t tsp_tree_bound(const struct graph *graph, uint32_t towns) {
    struct vertex {
        uint32_t town;
        int32_t gap; /* to the tree */
    } outside[TSP_MAX_TOWNS], *end = outside;
    int32_t return_length = INT32_MAX;
    uint32_t town = 0;
    do {
        if (towns & 1) {
            *end++ = (struct vertex){town, INT32_MAX};
            return_length = shorter(return_length, graph->distances[town * graph->towns]);
        }
        town++;
    } while (towns >>= 1);

    int64_t bound = return_length;
    for (struct vertex *nearest = outside; end - outside > 1;) {
        const int32_t *from_newest = graph->either_way + nearest->town * graph->towns;
        int32_t min = INT32_MAX;
        *nearest = *--end;
        for (struct vertex *vertex = outside; vertex < end; vertex++) {
            int32_t gap = vertex->gap = shorter(vertex->gap, from_newest[vertex->town]);
            if (gap <= min) {
                min = gap;
                nearest = vertex;
            }
        }
        bound += min;
    }
    return bound;
}
