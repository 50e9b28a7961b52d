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

#if HAL_BOARD_IRQS
void hal_board_irq_enable(struct hal_hart *self, unsigned irq, bool on) {
    hal_plic_enable(HAL_VIRT_PLIC, hal_virt_context(self), irq, on);
}

void hal_board_irq_complete(struct hal_hart *self, unsigned irq) {
    hal_plic_complete(HAL_VIRT_PLIC, hal_virt_context(self), irq);
}

void hal_board_listen(bool on) {
    hal_ns16550_listen(UART, on);
}

bool hal_board_can_get(void) {
    return hal_ns16550_can_get(UART);
}
#endif
