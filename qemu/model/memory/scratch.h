/* The clusters' scratch memories, which no cache holds. */
#ifndef MODEL_MEMORY_SCRATCH_H
#define MODEL_MEMORY_SCRATCH_H

#include "isa/decode.h"
#include "sim/model.h"

void scratch_init(void);
/* An access to cluster `home`'s. Returns when the hart may go on. */
uint64_t scratch_access(struct hart *hart, unsigned home, uint64_t address, enum kind kind,
                        uint64_t time);

#endif
