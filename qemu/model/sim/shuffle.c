/* SHUFFLE: stalls harts at random, so that each seed tries another order of their accesses. */
#include "sim/sched.h"

enum { STALL_ONE_IN = 6, MAX_STALL_BITS = 13, INTERRUPT_ONE_IN = 3, INTERRUPT_WITHIN = 48 };

static uint32_t below(uint32_t bound) {
    return splitmix_below(&model.shuffle_state, bound);
}

/* Stalls come in all sizes alike, since so do the windows of races. Sometimes it arranges to be
 * called again a few instructions on, which opens a window between two plain accesses too. */
void shuffle(struct hart *hart) {
    if (below(STALL_ONE_IN) == 0) {
        uint64_t stall = below(2U << below(MAX_STALL_BITS));
        hart->clock += stall;
        hart->spent[HAL_IDLE] += stall;
    }
    sched_yield_to_earlier(hart);
    if (below(INTERRUPT_ONE_IN) == 0)
        hart->limit = min_u64(hart->limit, hart->clock + below(INTERRUPT_WITHIN));
}
