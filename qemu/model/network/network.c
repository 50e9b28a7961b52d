#include "network/network.h"

enum { PORT_HORIZON = 1 << 18 }; /* how many cycles ahead DMA may book */

struct network network;

void network_init(void) {
    const struct chip *chip = &model.chip;
    unsigned clusters = model.layout.clusters + model.layout.io_clusters;
    topology_init();

    network = (struct network){
        .in = reservation_tables(clusters, chip->network_bytes_per_cycle, PORT_HORIZON),
        .out = reservation_tables(clusters, chip->network_bytes_per_cycle, PORT_HORIZON),
    };
    if (chip->network_link_bytes_per_cycle)
        network.links = reservation_tables((size_t)topology.routers * TOPOLOGY_DIRECTIONS,
                                           chip->network_link_bytes_per_cycle, PORT_HORIZON);
}

uint64_t network_cross(unsigned from, unsigned to, uint64_t time, uint32_t bytes) {
    uint64_t turn = time;
    if (!network.links)
        return turn;
    model.link_bytes +=
        (uint64_t)bytes * topology_route(topology_router(from), topology_router(to))->hops;
    each_hop (route, from, to)
        turn = max_u64(turn, reservation_book(&network.links[route->link], time, bytes));
    return turn;
}

uint64_t network_send(unsigned from, unsigned to, uint64_t time, uint32_t bytes) {
    network_count_traffic((int)from, (int)to, bytes);
    uint64_t ports = max_u64(reservation_book(&network.out[from], time, bytes),
                             reservation_book(&network.in[to], time, bytes));
    return max_u64(ports, network_cross(from, to, time, bytes));
}

struct reservation_table **network_links(struct reservation_table **path, unsigned from,
                                         unsigned to) {
    if (network.links)
        each_hop (route, from, to)
            *path++ = &network.links[route->link];
    return path;
}
