/* One stage for some cells of a chunk, which is in scratch. */
#ifndef APPS_RODINIA_CFD_FLUX_H
#define APPS_RODINIA_CFD_FLUX_H

#include "apps/helpers/share.h"
#include "apps/rodinia/cfd/cfd.h"

struct cfd_chunk {
    struct range cells;
    struct cfd_cell *mesh; /* these three start at the chunk's first cell */
    struct cfd_step_data *step_data;
    struct cfd_gas *gas;
};

struct cfd_stage {
    size_t number; /* from the start of the run */
    float dt;
    struct cfd_gas far;
    const struct cfd_gas *all; /* in DRAM, for neighbours outside the chunk */
    struct cfd_gas *next;      /* like the chunk's gas */
};

struct cfd_gas cfd_gas_of(struct cfd_state state);

/* `cells` count from the chunk's first. A step's first stage writes their step data. */
void cfd_advance(const struct cfd_stage *stage, const struct cfd_chunk *chunk, struct range cells);

#endif
