/* The totals that reports are made from. */
#ifndef MODEL_SIM_COUNTERS_H
#define MODEL_SIM_COUNTERS_H

#include "sim/model.h"

/* No hart that is awake may have a clock before `time`. */
void counters_read(uint64_t time, struct hal_device_counters *counters);

/* energy.c. Since time started, given the other counters. */
unsigned __int128 energy_picojoules(const struct hal_device_counters *counters);

#endif
