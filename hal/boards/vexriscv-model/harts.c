/* The counter and the interrupts: the chip device's once a hart has joined it, else virt's. */
#include "hal/drivers/clint.h"

enum { CLINT = 0x2000000 };

uint32_t hal_tickets;

uint64_t hal_stand_in_cycles(void) {
    struct hal_hart *self = hal_self;
    if (!self || !hal_is_modelled(self))
        return hal_csr_read_counter(time) * HAL_VIRT_CYCLES_A_TICK;
    return hal_device_cycles(self);
}

/* Every hart comes out of reset at the entry. */
void hal_board_start(uintptr_t id, void (*entry)(void)) {
    (void)entry;
    hal_clint_interrupt(CLINT, id);
}

/* On virt, a hart's id is its index. */
void hal_board_interrupt(uintptr_t id) {
    struct hal_hart *self = hal_self;
    if (!self || !hal_is_modelled(self)) {
        hal_clint_interrupt(CLINT, id);
        return;
    }
    self->registers.argument[0] = id;
    self->registers.argument[1] = 1;
    hal_ring(HAL_DEVICE_WAKE);
}

void hal_board_idle(struct hal_hart *self, uint64_t deadline) {
    if (!hal_is_modelled(self)) {
        hal_clint_idle(CLINT, self,
                       deadline == HAL_NEVER ? HAL_NEVER : deadline / HAL_VIRT_CYCLES_A_TICK + 1);
        return;
    }
    self->registers.argument[0] = deadline;
    hal_ring(HAL_DEVICE_SLEEP_UNTIL);
}
