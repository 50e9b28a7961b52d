/* The SoC's devices. */
#include "hal/drivers/clint.h"
#include "hal/drivers/litex_uart.h"

void hal_board_init(void) {
    hal_machine.hart_count = HAL_LITEX_HARTS;
}

void hal_board_put(char byte) {
    hal_litex_uart_put(HAL_LITEX_UART, byte);
}

char hal_board_get(void) {
    return hal_litex_uart_get(HAL_LITEX_UART);
}

/* No device takes the status, which has gone out over the UART already. */
void hal_board_exit(int status) {
    (void)status;
    hal_csr_write(mie, 0);
    for (;;)
        __asm__ volatile("wfi");
}

uint64_t hal_board_clock_hz(void) {
    return HAL_LITEX_CLOCK_HZ;
}

/* The BIOS has sent every hart to the entry. */
void hal_board_start(uintptr_t id, void (*entry)(void)) {
    (void)entry;
    hal_board_interrupt(id);
}

void hal_board_interrupt(uintptr_t id) {
    hal_clint_interrupt(HAL_LITEX_CLINT, id);
}
