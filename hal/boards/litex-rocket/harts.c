/* How a hart counts and waits. The devices are litex-smp's. */
#include "hal/boards/rocket/clock.h"

void hal_rocket_hart_online(void) {
    hal_rocket_set_mcycle();
}

void hal_board_idle(struct hal_hart *self, uint64_t deadline) {
    hal_rocket_idle(self, deadline);
}

void hal_board_set_timer(struct hal_hart *self, uint64_t cycle) {
    hal_clint_arm(HAL_ROCKET_CLINT, self, hal_rocket_tick(cycle));
}

void hal_board_acknowledge(struct hal_hart *self) {
    hal_clint_clear(HAL_ROCKET_CLINT, self);
}
