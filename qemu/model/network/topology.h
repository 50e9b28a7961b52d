/* How the clusters are joined: a torus, a mesh, a ring or a crossbar.
 *
 * Compute clusters fill a grid of routers, row by row. The I/O cluster hangs off router 0. A route
 * goes along its row and then along its column, the shorter way round if there are two. A crossbar
 * has one link for each router, which all routes to it share. */
#ifndef MODEL_NETWORK_TOPOLOGY_H
#define MODEL_NETWORK_TOPOLOGY_H

#include "sim/model.h"

enum { TOPOLOGY_DIRECTIONS = 4 }; /* a router's links are numbered from its own number times this */

struct route {
    uint16_t hops;
    uint16_t link, next; /* its first link, and the router at that link's far end */
};

struct topology {
    unsigned routers;
    struct route *routes; /* from each router to each */
};

extern struct topology topology __attribute__((visibility("hidden")));

void topology_init(void);

static inline unsigned topology_router(unsigned cluster) {
    return cluster < model.layout.clusters ? cluster : 0;
}

static inline const struct route *topology_route(unsigned from_router, unsigned to_router) {
    return &topology.routes[from_router * topology.routers + to_router];
}

#define each_hop(route, from, to)                                                                  \
    for (const struct route *route = topology_route(topology_router(from), topology_router(to));   \
         (route)->hops; (route) = topology_route((route)->next, topology_router(to)))

/* Between two clusters. */
static inline unsigned topology_hops(unsigned from, unsigned to) {
    return topology_route(topology_router(from), topology_router(to))->hops +
           ((from < model.layout.clusters) != (to < model.layout.clusters));
}

#endif
