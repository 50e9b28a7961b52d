/* Each hart's misses in flight: its miss status holding registers, and its store buffer, whose
 * entries hold a line each. A chip with neither waits out every miss, and never comes here. */
#ifndef MODEL_MEMORY_MSHR_H
#define MODEL_MEMORY_MSHR_H

#include "sim/model.h"

void mshr_init(void);
/* When the store buffer has room for a store made at `time`. */
uint64_t mshr_buffer_free(const struct hart *hart, uint64_t time);
/* When a miss made at `time` may leave the L1. */
uint64_t mshr_free(const struct hart *hart, uint64_t time);
/* Records a miss, and forgets those that ended by `time`. */
void mshr_add(const struct hart *hart, uint64_t line, bool store, uint64_t time, uint64_t done);
/* When that line arrives, or 0 if it is not on its way. */
uint64_t mshr_arrival(const struct hart *hart, uint64_t line);
/* When the last of them ends. */
uint64_t mshr_drained(const struct hart *hart);

static inline bool mshr_is_used(void) {
    return model.chip.cache_mshrs || model.chip.core_store_buffer;
}

#endif
