/* Each cluster's first hart keeps several transfers in flight between its scratch and DRAM. */
#include <string.h>

#include "apps/helpers/share.h"
#include "apps/micro/bandwidth/bandwidth.h"

enum { IN_FLIGHT = 8, LARGEST_CHUNK = 4096, SMALLEST_CHUNK = 64 };

/* Bit i says whether buffer i is written to DRAM, or read from it. */
enum direction { READ = 0, BOTH = 0xaa, WRITE = 0xff };

struct stream {
    char *memory;
    size_t bytes, transfers, chunk;
    enum direction direction;
    unsigned clusters;
    ant_atomic_t *faults;
};

static char *buffers[ANT_MAX_HARTS]; /* by cluster */

static void move(void *argument) {
    if (ant_hart_in_cluster() != 0)
        return;
    struct stream stream = *(struct stream *)argument;
    char *near = buffers[ant_cluster()];
    char *far = stream.memory + ant_hart() * stream.bytes;
    size_t chunks = stream.bytes / stream.chunk / IN_FLIGHT * IN_FLIGHT;
    ant_dma_t dma[IN_FLIGHT] = {0};

    for (size_t i = 0; i < stream.transfers; i++) {
        size_t slot = i % IN_FLIGHT;
        char *here = near + slot * stream.chunk;
        char *there = far + i % chunks * stream.chunk;
        bool out = stream.direction >> slot & 1;
        ant_dma_wait(&dma[slot]);
        ant_dma_start(&dma[slot], out ? there : here, out ? here : there, stream.chunk);
    }
    for (size_t slot = 0; slot < IN_FLIGHT; slot++)
        ant_dma_wait(&dma[slot]);
}

static char mark(const struct stream *stream) {
    return (char)(1 + (stream->clusters + ant_cluster()) % 127);
}

static void fill(void *argument) {
    const struct stream *stream = argument;
    memset(buffers[ant_cluster()], stream->direction == WRITE ? mark(stream) : 0,
           IN_FLIGHT * stream->chunk);
}

static void compare(void *argument) {
    const struct stream *stream = argument;
    const char *buffer = buffers[ant_cluster()];
    if (ant_cluster() < stream->clusters &&
        (*buffer != mark(stream) || memcmp(buffer, buffer + 1, IN_FLIGHT * stream->chunk - 1) != 0))
        ant_atomic_add(stream->faults, 1);
}

static double rate(struct stream *stream, enum direction direction) {
    stream->direction = direction;
    if (direction != BOTH)
        ant_on_clusters(fill, stream);
    uint64_t cycles = time_harts(ant_cluster_first_hart(stream->clusters - 1) + 1, move, stream);
    return (double)stream->chunk * (double)stream->transfers * stream->clusters / (double)cycles;
}

static struct dma_rates rates(struct stream *stream, unsigned clusters) {
    struct dma_rates found;
    stream->clusters = clusters;
    found.write = rate(stream, WRITE);
    found.read = rate(stream, READ);
    found.both = rate(stream, BOTH);
    ant_on_clusters(compare, stream);
    return found;
}

static void free_buffers(unsigned clusters) {
    for (unsigned i = 0; i < clusters; i++)
        ant_free(buffers[i]);
}

static bool allocate_buffers(size_t chunk) {
    for (unsigned i = 0; i < ant_clusters(); i++) {
        buffers[i] = ant_alloc_in(i, IN_FLIGHT * chunk);
        if (!buffers[i]) {
            free_buffers(i);
            return false;
        }
    }
    return true;
}

void bandwidth_by_dma(struct bandwidth *bandwidth, void *memory, size_t bytes, size_t transfers) {
    size_t chunk = LARGEST_CHUNK;
    while (chunk * IN_FLIGHT > bytes || !allocate_buffers(chunk))
        if ((chunk /= 2) < SMALLEST_CHUNK)
            ant_app_refuse("too little scratch for the DMA's buffers; raise SCRATCH");
    struct stream stream = {memory, bytes / SMALLEST_CHUNK * SMALLEST_CHUNK, transfers, chunk,
                            .faults = &bandwidth->faults};
    bandwidth->one_cluster = rates(&stream, 1);
    bandwidth->all_clusters =
        ant_clusters() > 1 ? rates(&stream, ant_clusters()) : bandwidth->one_cluster;
    free_buffers(ant_clusters());
}
