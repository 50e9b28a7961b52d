/* The network between clusters: latencies, and queueing for ports and links.
 *
 * A message leaves by its cluster's port, crosses the links of its route, and enters by another
 * port. It books them all at once, and waits for the busiest. A booking returns its `time`, made
 * later by that wait; the caller adds the latency. */
#ifndef MODEL_NETWORK_NETWORK_H
#define MODEL_NETWORK_NETWORK_H

#include "network/reservation.h"
#include "network/topology.h"

/* Places are clusters' numbers, or these. */
enum { PLACE_DRAM = -1, PLACE_DEVICE = -2 };

/* The most tables that a stream can pass: half a ring's links, and two at each end. */
enum { NETWORK_MAX_PATH = MODEL_MAX_HARTS / 2 + 4 };

struct network {
    struct reservation_table *in, *out; /* the ports, by cluster */
    struct reservation_table *links;    /* NULL if they never contend */
};

extern struct network network __attribute__((visibility("hidden")));

void network_init(void);

/* Books the links alone. */
uint64_t network_cross(unsigned from, unsigned to, uint64_t time, uint32_t bytes);
/* Books both ports and the links, and counts the traffic. */
uint64_t network_send(unsigned from, unsigned to, uint64_t time, uint32_t bytes);
/* Appends the tables of a route's links to `path`, and returns the new end. */
struct reservation_table **network_links(struct reservation_table **path, unsigned from,
                                         unsigned to);

static inline uint64_t network_one_way(unsigned from, unsigned to) {
    return model.chip.network_latency + (uint64_t)topology_hops(from, to) * model.chip.network_hop;
}

static inline int network_place_of(uint64_t address) {
    const struct hal_device_chip *layout = &model.layout;
    uint64_t offset = address - layout->scratch_start;
    if (offset < model.scratch_size)
        return (int)(offset / layout->scratch_stride);
    return address >= layout->ram_start && address < layout->ram_end ? PLACE_DRAM : PLACE_DEVICE;
}

/* For energy, the report and the profile. */
static inline void network_count_traffic(int from, int to, uint64_t bytes) {
    if (from == to)
        return;
    model.network_bytes += bytes;
    if (from == PLACE_DRAM)
        model.dram_read_bytes += bytes;
    if (to == PLACE_DRAM)
        model.dram_write_bytes += bytes;
    if (model.on_traffic)
        model.on_traffic(from, to, bytes);
}

#endif
