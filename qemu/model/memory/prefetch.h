/* A stream prefetcher for each hart. Misses on two neighbouring lines start a stream, upwards or
 * downwards. Each line of it that the hart then uses fetches a few more. */
#ifndef MODEL_MEMORY_PREFETCH_H
#define MODEL_MEMORY_PREFETCH_H

#include "sim/model.h"

/* Fetches a line if it can, and returns when that arrives. */
typedef uint64_t prefetch_fn(struct hart *hart, uint64_t line, uint64_t time);

void prefetch_init(void);
/* Takes an L1's miss, or else its first use of a line that it may have prefetched. Returns when
 * that line arrives if a stream has asked for it, or else 0. */
uint64_t prefetch_observe(struct hart *hart, uint64_t line, bool missed, uint64_t time,
                          prefetch_fn *fetch);

#endif
