/* A hart's L1 data cache: its hits, and its side of a miss. */
#ifndef MODEL_MEMORY_L1_H
#define MODEL_MEMORY_L1_H

#include "isa/decode.h"
#include "memory/cache.h"
#include "sim/model.h"

struct l1_outcome {
    uint64_t resume;  /* when the hart may go on */
    uint64_t arrival; /* when it has the line, which may be later */
};

struct l1_outcome l1_access(struct hart *hart, uint64_t address, enum kind kind, uint64_t time);

/* The way that a miss of either L1 replaces. `oldest` is cache_way()'s. */
static inline uint64_t *l1_victim(struct hart *hart, struct cache_set set, uint64_t *oldest) {
    if (model.chip.cache_replacement == REPLACE_LRU)
        return oldest;
    return &set.tags[splitmix_below(&hart->random_state, set.ways)];
}

#endif
