/* SHUFFLE: stalls harts at random, so that each seed tries another order of their accesses. */
#include "model.h"

enum { STALL_ONE_IN = 6, LONGEST_STALL_BITS = 13, INTERRUPT_ONE_IN = 3, INTERRUPT_WITHIN = 48 };

static uint32_t below(struct model *model, uint32_t bound) {
    uint64_t z = model->shuffle_state += 0x9e3779b97f4a7c15U; /* SplitMix64 */
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9U;
    z = (z ^ z >> 27) * 0x94d049bb133111ebU;
    return (uint32_t)(z >> 32) % bound;
}

/* Stalls come in all sizes alike, since so do the windows of races. Sometimes it arranges to be
 * called again a few instructions on, which opens a window between two plain accesses too. */
void shuffle(struct model *model, struct hart *hart) {
    if (below(model, STALL_ONE_IN) == 0) {
        uint64_t stall = below(model, 2U << below(model, LONGEST_STALL_BITS));
        hart->clock += stall;
        hart->spent[HAL_IDLE] += stall;
    }
    sched_yield_to_earlier(model, hart);
    if (below(model, INTERRUPT_ONE_IN) == 0)
        hart->limit = min_u64(hart->limit, hart->clock + below(model, INTERRUPT_WITHIN));
}
