/* What a broadcast hub's probes cost the caches that they only pass. Each interrupts a hart that is
 * not waiting anyway, and has to wait for a cache that is just getting a line. */
#ifndef MODEL_MEMORY_SNOOP_H
#define MODEL_MEMORY_SNOOP_H

#include "sim/model.h"

void snoop_init(void);
/* A probe reaches every other cache at `time`. Returns when all have taken it. */
uint64_t snoop_all(const struct hart *requester, uint64_t time);
/* The cycles that probes before `time` have taken from the hart, and that it has yet to pay. */
uint64_t snoop_settle(const struct hart *hart, uint64_t time);
/* The hart waits for a line until `time`. */
void snoop_note_miss(const struct hart *hart, uint64_t time);

#endif
