#include "memory/snoop.h"

enum { MAX_PENDING = 16 };

/* A request may queue for long, so its probe can lie in another hart's future. Whether that hart
 * is running then is known only once it has got there. */
static struct snooped {
    uint64_t filled_at; /* the end of its latest miss */
    unsigned count;
    uint64_t pending[MAX_PENDING];
} * by_hart;

void snoop_init(void) {
    by_hart = alloc_zeroed(model.layout.harts, sizeof *by_hart);
}

uint64_t snoop_settle(const struct hart *hart, uint64_t time) {
    struct snooped *own = &by_hart[hart->index];
    uint64_t cycles = 0;
    for (unsigned i = own->count; i--;) {
        if (own->pending[i] > time)
            continue;
        cycles += own->pending[i] >= own->filled_at ? model.chip.coherence_probe : 0;
        own->pending[i] = own->pending[--own->count];
    }
    return cycles;
}

uint64_t snoop_all(const struct hart *requester, uint64_t time) {
    uint64_t hold = model.chip.coherence_hold;
    uint64_t transfer = model.chip.cache_line / model.chip.network_bytes_per_cycle;
    uint64_t taken = time;
    for (unsigned i = 0; i < model.layout.harts; i++) {
        struct hart *hart = model.harts[i];
        struct snooped *other = &by_hart[i];
        if (hart == requester)
            continue;
        if (hold && time + transfer >= other->filled_at)
            taken = max_u64(taken, other->filled_at + hold);
        if (hart->asleep || hart->spin)
            continue;
        if (other->count < MAX_PENDING)
            other->pending[other->count++] = time;
        model_wait_until(hart, HAL_COMMUNICATION, hart->clock + snoop_settle(hart, hart->clock));
    }
    return taken;
}

void snoop_note_miss(const struct hart *hart, uint64_t time) {
    by_hart[hart->index].filled_at = time;
}
