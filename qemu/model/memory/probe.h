/* Probes in flight: the invalidations and forwarded requests that have yet to reach an L1.
 *
 * A transaction changes the tags when it is asked for, but it may queue behind many others. Until
 * its probe arrives, the L1 may still use the copy that its tags no longer show. */
#ifndef MODEL_MEMORY_PROBE_H
#define MODEL_MEMORY_PROBE_H

#include "isa/decode.h"
#include "sim/model.h"

struct probe {
    uint64_t line;
    uint64_t arrival;
    bool invalidates; /* else it only takes the right to write */
    bool evicts;      /* for DMA or an L2, and not for another cache: it takes no time */
};

void probe_init(void);

/* Sends a probe to a hart whose copy is `dirty` or not. Returns when the hart answers it. */
uint64_t probe_send(unsigned hart, struct probe probe, bool dirty);
/* Whether the hart's access at `time` can use a copy that a probe is about to take. */
bool probe_is_late(struct hart *hart, uint64_t address, enum kind kind, uint64_t time);

/* A store or an atomic has got its line at `time`, or a store-conditional has used it. */
void probe_note_write(const struct hart *hart, uint64_t address, enum kind kind, uint64_t time);

#endif
