/* A hart's part of the graph: a run of nodes, with their arcs, their distances and a queue.
 *
 * As much as fits is kept in scratch: the distances first, then the queue, then the arcs. The rest
 * is used where it lies in DRAM, through the cache. */
#ifndef APPS_RODINIA_BFS_PART_H
#define APPS_RODINIA_BFS_PART_H

#include "apps/helpers/share.h"
#include "apps/rodinia/bfs/bfs.h"

/* Its arrays and its queue count nodes from `first`, and `targets` counts arcs from `first_arc`. */
struct part {
    size_t first, count, first_arc;
    const uint32_t *starts, *targets;
    int32_t *distances;
    uint32_t *queue;
    void *scratch;
};

/* Takes up to `room` bytes of scratch. No node has been reached. */
struct part bfs_part_open(const struct bfs *job, struct range nodes, size_t room);

/* Leaves the distances in DRAM. */
void bfs_part_close(const struct bfs *job, const struct part *part);

#endif
