/* The SoC's devices. */
#include "hal/drivers/clint.h"
#include "hal/drivers/litex_uart.h"

#define UART 0xf0000000
#define CLINT 0xf0010000

extern char boot_image_start[];

void hal_board_init(void) {
    hal_machine.hart_count = HAL_VEXRISCV_CONTROL->harts;
    hal_machine.ram_end = (uintptr_t)boot_image_start + HAL_VEXRISCV_CONTROL->ram_bytes;
    /* The simulator leaves the boot arguments at the end of RAM. A bitstream has zeros there. */
    __builtin_memcpy(hal_machine.arguments, (char *)hal_machine.ram_end - HAL_ARGUMENTS_MAX,
                     HAL_ARGUMENTS_MAX - 1);
}

void hal_board_put(char byte) {
    hal_litex_uart_put(UART, byte);
}

char hal_board_get(void) {
    return hal_litex_uart_get(UART);
}

void hal_board_exit(int status) {
    hal_litex_uart_drain(UART);
    HAL_VEXRISCV_CONTROL->exit = (uint32_t)status;
    for (;;)
        __asm__ volatile("wfi");
}

uint64_t hal_board_clock_hz(void) {
    return HAL_VEXRISCV_CONTROL->clock_hz;
}

/* Every hart comes out of reset at the entry. */
void hal_board_start(uintptr_t id, void (*entry)(void)) {
    (void)entry;
    hal_board_interrupt(id);
}

void hal_board_interrupt(uintptr_t id) {
    hal_clint_interrupt(CLINT, id);
}

void hal_board_idle(struct hal_hart *self, uint64_t deadline) {
    hal_clint_idle(CLINT, self, deadline);
}

void hal_board_set_timer(struct hal_hart *self, uint64_t cycle) {
    hal_clint_arm(CLINT, self, cycle);
}

void hal_board_acknowledge(struct hal_hart *self) {
    hal_clint_clear(CLINT, self);
}

void hal_board_irq_enable(struct hal_hart *self, unsigned irq, bool on) {
    (void)self;
    hal_litex_irq_enable(irq, on);
}

void hal_board_irq_complete(struct hal_hart *self, unsigned irq) {
    (void)self, (void)irq;
}

void hal_board_listen(bool on) {
    hal_litex_uart_listen(UART, on);
}

bool hal_board_can_get(void) {
    return hal_litex_uart_can_get(UART);
}
