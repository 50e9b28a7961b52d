/* The travelling salesman: the shortest closed tour, by depth-first branch and bound. */
#ifndef APPS_CAP_TSP_TSP_H
#define APPS_CAP_TSP_TSP_H

#include <antler/app.h>

#define TSP_MAX_TOWNS 32 /* a set of them is a uint32_t */

enum tsp_bound { TSP_CHEAPEST, TSP_MST };

struct tsp {
    int64_t towns, seed;
    int bound;
    int32_t *distances; /* in DRAM: a row for each town that is left. None is negative. */

    int32_t *tour; /* in DRAM, from town 0 */
    int64_t length;
};

void tsp_run(struct tsp *job);
bool tsp_check(const struct tsp *job);

#endif
