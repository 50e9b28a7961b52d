/* The board's devices. */
#include "hal/drivers/clint.h"
#include "hal/drivers/ns16550.h"

#define UART 0x10000000
#define CLOCK_HZ 10000000 /* of hal_board_cycles() */

/* One hart calls this, before all else. */
void hal_board_init(void) {
    hal_machine.hart_count = HAL_MAX_HARTS; /* and hal_machine.ids, unless they count from 0 */
    hal_ns16550_init(UART);
}

void hal_board_put(char byte) {
    hal_ns16550_put(UART, byte);
}

char hal_board_get(void) {
    return hal_ns16550_get(UART);
}

/* The status has gone out over the UART already. */
void hal_board_exit(int status) {
    (void)status;
    for (;;)
        __asm__ volatile("wfi");
}

uint64_t hal_board_clock_hz(void) {
    return CLOCK_HZ;
}

/* Every hart comes out of reset at the entry, and waits there for an interrupt. */
void hal_board_start(uintptr_t id, void (*entry)(void)) {
    (void)entry;
    hal_board_interrupt(id);
}

void hal_board_interrupt(uintptr_t id) {
    hal_clint_interrupt(BOARD_CLINT, id);
}

void hal_board_idle(struct hal_hart *self, uint64_t deadline) {
    hal_clint_idle(BOARD_CLINT, self, deadline);
}

void hal_board_set_timer(struct hal_hart *self, uint64_t cycle) {
    hal_clint_arm(BOARD_CLINT, self, cycle);
}

void hal_board_acknowledge(struct hal_hart *self) {
    hal_clint_clear(BOARD_CLINT, self);
}
