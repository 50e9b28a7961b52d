/* The inner loops. */
#ifndef APPS_CALXEDA_NBODY_FORCE_H
#define APPS_CALXEDA_NBODY_FORCE_H

#include "apps/calxeda/nbody/nbody.h"

/* Adds the gravity of `sources` to the acceleration of each of `targets`. All are in scratch. */
void nbody_forces(const struct nbody_setting *setting, const struct nbody_body *targets,
                  float (*accelerations)[3], size_t target_count, const struct nbody_body *sources,
                  size_t source_count, float softening_squared);

#endif
