#include "apps/rodinia/bfs/part.h"

#include <string.h>

struct part bfs_part_open(const struct bfs *job, struct range nodes, size_t room) {
    size_t count = extent_of(nodes);
    const uint32_t *starts = job->graph.starts + nodes.first;
    struct part part = {
        .first = nodes.first,
        .count = count,
        .first_arc = starts[0],
        .starts = starts,
        .targets = job->graph.indices + starts[0],
        .distances = job->distances + nodes.first,
        .queue = job->queue + nodes.first,
    };

    size_t arcs = starts[count] - starts[0];
    size_t with_queue = 2 * count;
    size_t with_arcs = with_queue + count + 1 + arcs;
    size_t words = with_arcs;
    if (words > room / sizeof(uint32_t))
        words = with_queue;
    if (words > room / sizeof(uint32_t))
        words = count;

    ant_dma_t dmas[2] = {0};
    if (count && words <= room / sizeof(uint32_t)) {
        uint32_t *block = part.scratch = ant_app_scratch(words * sizeof *block);
        part.distances = part.scratch;
        if (words >= with_queue)
            part.queue = block + count;
        if (words == with_arcs) {
            block += with_queue;
            ant_dma_start(&dmas[0], block, part.starts, (count + 1) * sizeof *block);
            ant_dma_start(&dmas[1], block + count + 1, part.targets, arcs * sizeof *block);
            part.starts = block;
            part.targets = block + count + 1;
        }
    }
    memset(part.distances, BFS_UNREACHED, count * sizeof *part.distances);
    ant_dma_wait(&dmas[0]);
    ant_dma_wait(&dmas[1]);
    return part;
}

void bfs_part_close(const struct bfs *job, const struct part *part) {
    if (!part->scratch)
        return;
    ant_dma_copy(job->distances + part->first, part->distances,
                 part->count * sizeof *part->distances);
    ant_free(part->scratch);
}
