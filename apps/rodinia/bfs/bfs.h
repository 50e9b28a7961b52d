/* Breadth-first search: the fewest arcs that lead from the source to each node. */
#ifndef APPS_RODINIA_BFS_BFS_H
#define APPS_RODINIA_BFS_BFS_H

#include "apps/helpers/sparse.h"

#define BFS_UNREACHED (-1)

struct bfs {
    struct sparse graph;
    int64_t source;
    int32_t *distances;
    uint32_t *queue; /* room for every node, should scratch have none */
};

void bfs_run(const struct bfs *job);
bool bfs_check(const struct bfs *job);

#endif
