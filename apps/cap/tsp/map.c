#include "apps/cap/tsp/map.h"

static int32_t shorter(int32_t a, int32_t b) {
    return a < b ? a : b;
}

static void survey_town(void *argument, size_t from) {
    struct map *map = argument;
    size_t towns = map->towns;
    struct road *roads = map->roads + from * towns;
    for (size_t to = 0, count = 0; to < towns; to++) {
        int32_t length = map->distances[from * towns + to];
        map->either_way[from * towns + to] = shorter(length, map->distances[to * towns + from]);
        if (to == from)
            continue;
        size_t place = count++;
        for (; place && roads[place - 1].length > length; place--)
            roads[place] = roads[place - 1];
        roads[place] =
            (struct road){length, tsp_roads_from(map, to), UINT32_C(1) << to, .to = (uint8_t)to};
    }
    roads[towns - 1] = (struct road){.length = INT64_MAX};
    for (size_t rank = 0; rank < towns; rank++)
        roads[rank].rank = (uint8_t)rank;
}

void tsp_map_open(struct map *map, const struct tsp *job) {
    map->towns = (size_t)job->towns;
    size_t pairs = map->towns * map->towns;
    map->roads = ant_app_scratch(pairs * (sizeof *map->roads + 2 * sizeof *map->distances));
    map->distances = (int32_t *)(map->roads + pairs);
    map->either_way = map->distances + pairs;
    ant_dma_copy(map->distances, job->distances, pairs * sizeof *map->distances);
    ant_fork(ANT_THIS_CLUSTER, survey_town, map, map->towns);
}

void tsp_map_close(struct map *map) {
    ant_free(map->roads);
}

/* Such a path spans the towns, in whichever direction it takes each road. So it is no shorter than
 * their least spanning tree, found here by Prim's method, and the shortest way home. */
int64_t tsp_tree_bound(const struct map *map, uint32_t towns) {
    struct outsider {
        uint32_t town;
        int32_t gap; /* to the tree */
    } outsiders[TSP_MOST_TOWNS], *end = outsiders;
    int32_t way_home = INT32_MAX;
    uint32_t town = 0;
    do {
        if (towns & 1) {
            *end++ = (struct outsider){town, INT32_MAX};
            way_home = shorter(way_home, map->distances[town * map->towns]);
        }
        town++;
    } while (towns >>= 1);

    int64_t bound = way_home;
    for (struct outsider *nearest = outsiders; end - outsiders > 1;) {
        const int32_t *from_newest = map->either_way + nearest->town * map->towns;
        int32_t least = INT32_MAX;
        *nearest = *--end;
        for (struct outsider *outsider = outsiders; outsider < end; outsider++) {
            int32_t gap = outsider->gap = shorter(outsider->gap, from_newest[outsider->town]);
            if (gap <= least) {
                least = gap;
                nearest = outsider;
            }
        }
        bound += least;
    }
    return bound;
}
