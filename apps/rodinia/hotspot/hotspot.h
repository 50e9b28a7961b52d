/* The temperature of a chip, by explicit steps of the heat equation on a grid of cells. */
#ifndef APPS_RODINIA_HOTSPOT_H
#define APPS_RODINIA_HOTSPOT_H

#include <antler/app.h>

#define HOTSPOT_AMBIENT 80.0
#define HOTSPOT_BUFFERS 3 /* in scratch, for a tile with its ghost zone */

/* A cell's heat capacity, its resistances along a row, a column and to the air, and the step. */
struct hotspot_physics {
    double c, rx, ry, rz, dt;
};

/* The same, multiplied out: what each term adds to a cell's next temperature. */
struct hotspot_weights {
    double self, across, down, power, air;
};

/* The grids are in DRAM, row by row. */
struct hotspot {
    size_t rows, columns, steps, ghost;
    struct hotspot_weights weights;
    const double *start, *power;
    double *out, *spare;
};

void hotspot_naive(struct hotspot *job);
void hotspot_ghost_zones(struct hotspot *job);
bool hotspot_check(const struct hotspot *job, struct hotspot_physics physics);

#endif
