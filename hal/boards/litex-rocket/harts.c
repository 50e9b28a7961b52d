/* How a hart counts and waits. The devices are litex-smp's. */
#include "hal/boards/rocket/clock.h"

void hal_rocket_hart_online(void) {
    hal_rocket_set_mcycle();
}

void hal_board_idle(struct hal_hart *self, uint64_t deadline) {
    hal_rocket_idle(self, deadline);
}
