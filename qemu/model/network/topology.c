#include "network/topology.h"

#include <stdlib.h>

struct topology topology;

/* The signed steps from `a` to `b` on a line of routers. Where both ways round are equally long,
 * even and odd routers choose differently, so that neither way is busier. */
static int steps(int a, int b, int length) {
    if (model.chip.network_topology == TOPOLOGY_MESH)
        return b - a;
    int forward = (b - a + length) % length;
    bool backward = 2 * forward == length ? a % 2 : 2 * forward > length;
    return backward ? forward - length : forward;
}

static struct route route(int from, int to, int width, int height) {
    if (model.chip.network_topology == TOPOLOGY_CROSSBAR)
        return (struct route){from != to, (uint16_t)(to * TOPOLOGY_DIRECTIONS), (uint16_t)to};
    int x = from % width;
    int y = from / width;
    int across = steps(x, to % width, width);
    int down = steps(y, to / width, height);
    int direction = across ? across < 0 : 2 + (down < 0);
    if (across)
        x = (x + (across < 0 ? width - 1 : 1)) % width;
    else
        y = (y + (down < 0 ? height - 1 : 1)) % height;
    return (struct route){.hops = (uint16_t)(abs(across) + abs(down)),
                          .link = (uint16_t)(from * TOPOLOGY_DIRECTIONS + direction),
                          .next = (uint16_t)(y * width + x)};
}

void topology_init(void) {
    int clusters = (int)model.layout.clusters;
    int width = model.chip.network_topology == TOPOLOGY_RING ? clusters : 1;
    while (width * width < clusters)
        width++;
    int height = (clusters + width - 1) / width;
    int routers = width * height;

    topology.routers = (unsigned)routers;
    topology.routes = alloc_zeroed((size_t)routers * routers, sizeof *topology.routes);
    for (int from = 0; from < routers; from++)
        for (int to = 0; to < routers; to++)
            topology.routes[from * routers + to] = route(from, to, width, height);
}
