/* Starting, interrupting and idling harts, in machine mode. */
#include "hal/drivers/clint.h"

enum { CLINT = 0x2000000 };

/* Every hart comes out of reset at the entry. */
void hal_board_start(uintptr_t id, void (*entry)(void)) {
    (void)entry;
    hal_board_interrupt(id);
}

void hal_board_interrupt(uintptr_t id) {
    hal_clint_interrupt(CLINT, id);
}

void hal_board_idle(struct hal_hart *self, uint64_t deadline) {
    hal_clint_idle(CLINT, self, hal_virt_tick(deadline));
}

void hal_board_set_timer(struct hal_hart *self, uint64_t cycle) {
    hal_clint_arm(CLINT, self, hal_virt_tick(cycle));
}

void hal_board_acknowledge(struct hal_hart *self) {
    hal_clint_clear(CLINT, self);
}
