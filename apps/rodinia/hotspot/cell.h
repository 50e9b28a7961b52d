/* One cell's update, for both variants. */
#ifndef APPS_RODINIA_HOTSPOT_CELL_H
#define APPS_RODINIA_HOTSPOT_CELL_H

#include "apps/rodinia/hotspot/hotspot.h"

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
