/* Speckle-reducing anisotropic diffusion: it smooths an image, but less so across its edges. */
#ifndef APPS_RODINIA_SRAD_H
#define APPS_RODINIA_SRAD_H

#include "apps/helpers/image.h"

#define SRAD_GREYS 256

/* J lies between 1 and e. Each 256th of a unit holds at most one border between two greys. */
#define SRAD_SLOTS_PER_UNIT 256
#define SRAD_SLOTS (3 * SRAD_SLOTS_PER_UNIT)

/* exp and ln, for the few arguments that they get. */
struct srad_tables {
    double j[SRAD_GREYS];
    double border[SRAD_GREYS]; /* where the next grey starts */
    uint8_t grey[SRAD_SLOTS];  /* at the start of each slot */
};

/* All of it is in DRAM. */
struct srad {
    struct image_job image;
    int64_t steps;
    struct srad_tables *tables;
    double *j, *spare; /* the first ends up with J */
};

void srad_make_tables(struct srad_tables *tables);
void srad_run(const struct srad *job);
bool srad_check(const struct srad *job);

#endif
