#include "runtime/kernel/irq/slice.h"

#include "runtime/kernel/options.h"

enum { SLICES_A_SECOND = 1000 };

void ant__share_hart(unsigned hart) {
    if (HAL_BOARD_HAS_INTERRUPTS && ant__options.time_slice != 1 && ant__is_shared(ant__hart(hart)))
        hal_interrupt(hart);
}

void ant__start_ticking(struct hart *self, uint64_t now) {
    size_t given = ant__options.time_slice;
    self->slice_cycles = given ? given - 1 : hal_clock_hz() / SLICES_A_SECOND;
    self->hal.slice_end = self->slice_cycles ? now + self->slice_cycles : HAL_NEVER;
}
