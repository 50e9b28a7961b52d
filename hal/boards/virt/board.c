/* virt's devices. */
#include "hal/drivers/ns16550.h"
#include "hal/hal.h"

enum { FINISHER = 0x100000, UART = 0x10000000 };
enum { FINISHER_PASS = 0x5555, FINISHER_FAIL = 0x3333 };

void hal_board_init(void) {
    hal_ns16550_init(UART);
}

void hal_board_put(char byte) {
    hal_ns16550_put(UART, byte);
}

char hal_board_get(void) {
    return hal_ns16550_get(UART);
}

void hal_board_exit(int status) {
    *(volatile uint32_t *)FINISHER =
        status ? (uint32_t)status << 16 | FINISHER_FAIL : FINISHER_PASS;
    for (;;)
        __asm__ volatile("wfi");
}

uint64_t hal_board_clock_hz(void) {
    return hal_machine.timebase_hz * HAL_VIRT_CYCLES_A_TICK;
}
