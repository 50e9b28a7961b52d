/* The temperature of a chip, by explicit steps of the heat equation on a grid of cells. */
#ifndef APPS_RODINIA_HOTSPOT_H
#define APPS_RODINIA_HOTSPOT_H

#include <antler/app.h>

#define HOTSPOT_AMBIENT 80.0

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

/* What a cell gains in each step, whatever the temperatures. */
static inline double hotspot_heat(const struct hotspot_weights *weights, double power) {
    return __builtin_fma(weights->power, power, weights->air);
}

static inline double hotspot_cell(const struct hotspot_weights *weights, double heat, double self,
                                  double west_and_east, double north_and_south) {
    double sum = __builtin_fma(weights->self, self, heat);
    sum = __builtin_fma(weights->across, west_and_east, sum);
    return __builtin_fma(weights->down, north_and_south, sum);
}

#endif
