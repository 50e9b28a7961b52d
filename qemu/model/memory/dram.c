#include "memory/dram.h"

enum { DRAM_HORIZON = 1 << 24 }; /* how many cycles ahead DMA may book */

/* A stream is spread over all channels, so it books the whole. A line books its channel, which
 * has the whole's rate and is charged as many times the bytes as there are channels. */
struct bandwidth {
    struct reservation_table *whole;
    struct reservation_table *channels; /* NULL if there is only one */
};

uint64_t dram_wait_cycles[2];

static struct bandwidth bandwidths[2]; /* by way; the same, unless writes have their own */
static unsigned streams;

static struct bandwidth bandwidth_of(uint32_t bytes_per_cycle) {
    unsigned channels = model.chip.dram_channels;
    return (struct bandwidth){reservation_tables(1, bytes_per_cycle, DRAM_HORIZON),
                              channels > 1 ? reservation_tables(channels, bytes_per_cycle, 0)
                                           : NULL};
}

void dram_init(void) {
    uint32_t writes = model.chip.dram_write_bytes_per_cycle;
    bandwidths[DRAM_READ] = bandwidth_of(model.chip.dram_bytes_per_cycle);
    bandwidths[DRAM_WRITE] = writes ? bandwidth_of(writes) : bandwidths[DRAM_READ];
    streams = 0;
}

static unsigned channel_of(uint64_t line) {
    return (uint32_t)line % model.chip.dram_channels;
}

static unsigned controller_of(unsigned channel) {
    return channel * model.layout.clusters / model.chip.dram_channels;
}

static inline uint64_t book_channel(enum dram_way way, uint64_t line, uint64_t time) {
    struct bandwidth *bandwidth = &bandwidths[way];
    uint32_t bytes = model.chip.cache_line;
    if (!bandwidth->channels)
        return reservation_book(bandwidth->whole, time, bytes);
    if (time < bandwidth->whole->streamed_until) /* what it takes is no longer there for DMA */
        reservation_book(bandwidth->whole, time, bytes);
    return reservation_book(&bandwidth->channels[channel_of(line)], time,
                            bytes * model.chip.dram_channels);
}

static inline uint64_t book(enum dram_way way, uint64_t line, uint64_t time) {
    uint64_t turn = book_channel(way, line, time);
    dram_wait_cycles[way] += turn - time;
    return turn;
}

uint64_t dram_read(unsigned cluster, uint64_t line, uint64_t time) {
    uint32_t bytes = model.chip.cache_line;
    uint64_t latency = model.chip.dram_latency;
    network_count_traffic(PLACE_DRAM, (int)cluster, bytes);
    uint64_t turn =
        max_u64(book(DRAM_READ, line, time), reservation_book(&network.in[cluster], time, bytes));
    if (network.links) {
        unsigned controller = controller_of(channel_of(line));
        turn = max_u64(turn, network_cross(controller, cluster, time, bytes));
        latency += 2 * (uint64_t)topology_hops(controller, cluster) * model.chip.network_hop;
    }
    return turn + latency;
}

uint64_t dram_write(unsigned cluster, uint64_t line, uint64_t time) {
    uint32_t bytes = model.chip.cache_line;
    network_count_traffic((int)cluster, PLACE_DRAM, bytes);
    uint64_t turn =
        max_u64(book(DRAM_WRITE, line, time), reservation_book(&network.out[cluster], time, bytes));
    if (network.links)
        turn = max_u64(turn, network_cross(cluster, controller_of(channel_of(line)), time, bytes));
    return turn;
}

/* Streams take the controllers' routes in turn. */
struct reservation_table **dram_path(struct reservation_table **path, unsigned cluster,
                                     enum dram_way way) {
    unsigned controller = controller_of(streams++ % model.chip.dram_channels);
    *path++ = bandwidths[way].whole;
    return way == DRAM_READ ? network_links(path, controller, cluster)
                            : network_links(path, cluster, controller);
}
