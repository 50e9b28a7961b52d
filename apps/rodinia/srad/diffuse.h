/* One step of diffusion, on one tile. */
#ifndef APPS_RODINIA_SRAD_DIFFUSE_H
#define APPS_RODINIA_SRAD_DIFFUSE_H

#include "apps/helpers/stencil.h"

#define SRAD_RADIUS 2

struct srad_diffusion {
    double mean, q0;
};

/* Returns the sum of the squares of the new values' distances from the mean. */
double srad_diffuse(const struct tile *tile, struct srad_diffusion diffusion);

#endif
