#include "runtime/kernel/irq/slice.h"

#include "runtime/kernel/options.h"
#include "runtime/kernel/variables.h"

enum { SLICES_A_SECOND = 1000, RETRIES_A_SLICE = 256, SOONEST_RETRY = 256 };

static ANT_PER_HART uint64_t slice_cycles; /* 0 until it first ticks */

static bool is_shared(const struct hart *hart) {
    return hal_load(&hart->run_queue.load) + hal_load(&hart->primary.is_sliced) > 1;
}

void ant__share_hart(unsigned hart) {
    if (HAL_BOARD_HAS_INTERRUPTS && ant__options.time_slice != 1 && is_shared(ant__hart(hart)))
        hal_interrupt(hart);
}

static OUT_OF_LINE bool start_ticking(struct hart *self, uint64_t now) {
    size_t given = ant__options.time_slice;
    uint64_t *cycles = ant__per_hart(slice_cycles, self);
    *cycles = given ? given - 1 : hal_clock_hz() / SLICES_A_SECOND;
    self->hal.slice_end = *cycles ? now + *cycles : HAL_NEVER;
    return false;
}

/* At uneven times, or a loop might always be met in its call to the runtime. */
static OUT_OF_LINE bool retry(struct hart *self, uint64_t now) {
    uint64_t delay = *ant__per_hart(slice_cycles, self) / RETRIES_A_SLICE + SOONEST_RETRY;
    self->hal.slice_end = now + delay + ((uint32_t)now * 0x9e3779b1U >> 24);
    return false;
}

bool ant__tick(struct hart *self, bool may_switch) {
    uint64_t now = hal_cycles();
    if (unlikely(!is_shared(self))) {
        self->hal.slice_end = HAL_NEVER;
        return false;
    }
    if (unlikely(now < self->hal.slice_end))
        return self->hal.slice_end == HAL_NEVER && start_ticking(self, now);

    const struct ant__thread *running = self->run_queue.last->next;
    bool gives_way =
        running->is_sliced && (running->next != running || ant__may_have_woken(&self->run_queue));
    if (unlikely(gives_way && !may_switch))
        return retry(self, now);
    self->hal.slice_end = now + *ant__per_hart(slice_cycles, self);
    return gives_way;
}
