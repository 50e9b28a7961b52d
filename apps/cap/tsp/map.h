/* The distances, as the search wants them. Each cluster makes its own copy in scratch. */
#ifndef APPS_CAP_TSP_MAP_H
#define APPS_CAP_TSP_MAP_H

#include "apps/cap/tsp/tsp.h"

struct road {
    int64_t length;
    const struct road *onward; /* the roads from where it leads */
    uint32_t bit;              /* that town, as a set */
    uint8_t to;
    uint8_t rank; /* its place in its row */
};

struct map {
    size_t towns;
    int32_t *distances;
    int32_t *either_way; /* the shorter of the two directions */
    /* A row for each town: its roads to all others, shortest first, and then an endless one. */
    struct road *roads;
};

/* Takes the cluster's scratch and harts. */
void tsp_map_open(struct map *map, const struct tsp *job);
void tsp_map_close(struct map *map);

/* No path through all of `towns`, and on to town 0, is shorter than this. */
int64_t tsp_tree_bound(const struct map *map, uint32_t towns);

static inline const struct road *tsp_roads_from(const struct map *map, size_t town) {
    return map->roads + town * map->towns;
}

/* From the town that has those roads to town 0. Both tables have rows of the same length. */
static inline int32_t tsp_way_home(const struct map *map, const struct road *roads) {
    return map->distances[roads - map->roads];
}

#endif
