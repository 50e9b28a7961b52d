/* The stalls of an in-order pipeline: mispredictions, fetches, late results, and loads that are
 * still in flight. Only chips that have such parts come here. */
#ifndef MODEL_CPU_PIPELINE_H
#define MODEL_CPU_PIPELINE_H

#include "isa/segment.h"
#include "sim/model.h"

void pipeline_init(void);
/* Before core_arrive(): charges what keeps the next segment from starting. Returns the cycles to
 * give to pipeline_charge() after core_execute(), for its meeting with the segments before. */
int64_t pipeline_arrive(struct hart *hart, struct segment *next);
/* The same for the usual case, which takes no call. If it returns false, it has done nothing. */
bool pipeline_arrive_quickly(struct hart *hart, const struct segment *next, int64_t *extra);
/* After that, for a segment that synchronises or rings a doorbell: waits for earlier accesses. */
void pipeline_drain(struct hart *hart, const struct segment *next);
/* See core_access(). */
void pipeline_access(struct hart *hart, const struct instruction *insn, uint64_t address);

static inline void pipeline_charge(struct hart *hart, int64_t cycles) {
    hart->clock += (uint64_t)cycles;
    hart->spent[HAL_RUNTIME] += (uint64_t)(cycles & (int32_t)hart->segment->runtime_mask);
}

#endif
