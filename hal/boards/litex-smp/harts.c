/* How a hart waits. The rest of the board, which litex-rocket shares, is in board.c. */
#include "hal/drivers/clint.h"

void hal_board_idle(struct hal_hart *self, uint64_t deadline) {
    hal_clint_idle(HAL_LITEX_CLINT, self, deadline);
}

void hal_board_set_timer(struct hal_hart *self, uint64_t cycle) {
    hal_clint_arm(HAL_LITEX_CLINT, self, cycle);
}

void hal_board_acknowledge(struct hal_hart *self) {
    hal_clint_clear(HAL_LITEX_CLINT, self);
}
