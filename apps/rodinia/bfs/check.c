/* Searches again, as a textbook does. */
#include "apps/rodinia/bfs/bfs.h"

#include <string.h>

static const int32_t *search(const struct sparse *graph, uint32_t source) {
    size_t nodes = (size_t)graph->rows;
    int32_t *distances = ant_app_alloc(nodes, sizeof *distances);
    uint32_t *queue = ant_app_alloc(nodes, sizeof *queue);
    for (size_t node = 0; node < nodes; node++)
        distances[node] = BFS_UNREACHED;
    distances[source] = 0;
    queue[0] = source;
    for (size_t head = 0, tail = 1; head < tail; head++) {
        uint32_t from = queue[head];
        for (size_t arc = graph->starts[from]; arc < graph->starts[from + 1]; arc++) {
            uint32_t to = graph->indices[arc];
            if (distances[to] == BFS_UNREACHED) {
                distances[to] = distances[from] + 1;
                queue[tail++] = to;
            }
        }
    }
    return distances;
}

bool bfs_check(const struct bfs *job) {
    size_t nodes = (size_t)job->graph.rows;
    int64_t reached = 0;
    int64_t depth = 0;
    int64_t sum = 0;
    for (size_t node = 0; node < nodes; node++) {
        int32_t distance = job->distances[node];
        if (distance != BFS_UNREACHED) {
            reached++;
            depth = distance > depth ? distance : depth;
            sum += distance;
        }
    }
    ant_result_integer("reached", reached);
    ant_result_integer("depth", depth);
    ant_result_integer("distance_sum", sum);
    const int32_t *wanted = search(&job->graph, (uint32_t)job->source);
    return memcmp(job->distances, wanted, nodes * sizeof *wanted) == 0;
}
