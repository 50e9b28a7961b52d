#include "runtime/kernel/irq/slice.h"

#include "runtime/kernel/options.h"

enum { SLICES_A_SECOND = 1000, RETRIES_A_SLICE = 256, SOONEST_RETRY = 256 };

void ant__share_hart(unsigned hart) {
    if (HAL_BOARD_HAS_INTERRUPTS && ant__options.time_slice != 1 && ant__is_shared(ant__hart(hart)))
        hal_interrupt(hart);
}

static void start_ticking(struct hart *self, uint64_t now) {
    size_t given = ant__options.time_slice;
    self->slice_cycles = given ? given - 1 : hal_clock_hz() / SLICES_A_SECOND;
    self->hal.slice_end = self->slice_cycles ? now + self->slice_cycles : HAL_NEVER;
}

bool ant__tick(struct hart *self, bool may_switch) {
    if (may_switch && ant__begin_next_slice(self))
        return true;
    uint64_t now = hal_cycles_of(&self->hal);
    if (now < self->hal.slice_end) {
        if (self->hal.slice_end == HAL_NEVER && ant__is_shared(self))
            start_ticking(self, now);
        return false;
    }
    /* At uneven times, or a loop might always be met in its call to the runtime. */
    uint64_t retry =
        self->slice_cycles / RETRIES_A_SLICE + SOONEST_RETRY + ((uint32_t)now * 0x9e3779b1U >> 24);
    uint64_t delay = ant__is_awaited(self) ? retry : self->slice_cycles;
    self->hal.slice_end = ant__is_shared(self) ? now + delay : HAL_NEVER;
    return false;
}
