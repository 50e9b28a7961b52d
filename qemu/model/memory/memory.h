/* The memory system, as a core and a DMA engine see it. */
#ifndef MODEL_MEMORY_MEMORY_H
#define MODEL_MEMORY_MEMORY_H

#include "isa/segment.h"
#include "memory/cache.h"
#include "sim/model.h"

/* Of every L1. */
struct memory_geometry {
    uint32_t line_shift, set_mask, ways;
};

extern struct memory_geometry memory_geometry __attribute__((visibility("hidden")));

void memory_init(void);

/* Charges an access by an instruction that started at `time`. Returns when a load's data arrives,
 * which on a chip with several misses in flight may be after the hart has gone on. */
uint64_t memory_access(struct hart *hart, uint64_t address, enum kind kind, uint64_t time);
/* Stalls the hart until none of its misses is in flight. */
void memory_drain(struct hart *hart);
/* Returns when a line of instructions, asked for at `time`, has come from the L2 or the hub. */
uint64_t memory_fetch(struct hart *hart, uint64_t address, uint64_t time);

/* Books a transfer between two places by cluster `engine`. Returns when its last byte has left. */
uint64_t memory_stream(unsigned engine, int from, int to, uint64_t time, uint64_t bytes);
/* DMA has written these bytes of DRAM. */
void memory_invalidate(uint64_t address, uint64_t size);

/* Most accesses are to the newest line of their set, and cost nothing. If this is one, it is
 * complete; if not, it goes to memory_access(). */
static inline bool memory_hit(struct hart *hart, uint64_t address, bool write) {
    uint64_t line = address >> memory_geometry.line_shift;
    uint64_t tag = hart->l1_tags[(line & memory_geometry.set_mask) * memory_geometry.ways];
    if ((tag | (write ? TAG_PENDING : TAG_DIRTY)) !=
        tag_of(line, TAG_VALID | TAG_DIRTY | (write ? TAG_PENDING : 0)))
        return false;
    hart->counts[HAL_L1_HITS]++;
    return true;
}

#endif
