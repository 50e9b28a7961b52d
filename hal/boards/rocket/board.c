/* The devices: rocket.v's on the RTL, and virt's on QEMU. */
#include "hal/boards/rocket/clock.h"
#include "hal/boards/rocket/migrate.h"
#include "hal/drivers/litex_uart.h"
#include "hal/drivers/ns16550.h"

enum { RTL_EXIT = 0x12000000, RTL_UART = 0x12001800, RTL_CLOCK_HZ = 100000000 };
enum { VIRT_FINISHER = 0x100000, VIRT_UART = 0x10000000 };
enum { FINISHER_PASS = 0x5555, FINISHER_FAIL = 0x3333 };

bool hal_rocket_has_rtl __attribute__((section(".sdata"))) = HAL_ROCKET_HAS_RTL;
enum hal_rocket_engine hal_rocket_engine;

void hal_board_init(void) {
    hal_ns16550_init(VIRT_UART);
}

void hal_board_put(char byte) {
    if (hal_rocket_engine == HAL_ON_RTL)
        hal_litex_uart_put(RTL_UART, byte);
    else
        hal_ns16550_put(VIRT_UART, byte);
}

void hal_board_exit(int status) {
    /* The RAM outlives the machine, so every store must have reached it, or a cache. */
    __asm__ volatile("fence" : : : "memory");
    if (hal_rocket_engine == HAL_ON_RTL)
        *(volatile uint32_t *)RTL_EXIT = (uint32_t)status;
    else
        *(volatile uint32_t *)VIRT_FINISHER =
            status ? (uint32_t)status << 16 | FINISHER_FAIL : FINISHER_PASS;
    for (;;)
        __asm__ volatile("wfi");
}

uint64_t hal_rocket_qemu_cycles(void) {
    return hal_csr_read(time) * HAL_ROCKET_CYCLES_A_TICK;
}

uint64_t hal_board_clock_hz(void) {
    return hal_rocket_has_rtl ? RTL_CLOCK_HZ : hal_machine.timebase_hz * HAL_ROCKET_CYCLES_A_TICK;
}

/* Every hart comes out of reset at the entry. */
void hal_board_start(uintptr_t id, void (*entry)(void)) {
    (void)entry;
    hal_clint_interrupt(HAL_ROCKET_CLINT, id);
}

/* A hart's id is its index. */
void hal_board_interrupt(uintptr_t id) {
    if (hal_rocket_engine != HAL_ON_MODEL) {
        hal_clint_interrupt(HAL_ROCKET_CLINT, id);
        return;
    }
    hal_self->registers.argument[0] = id;
    hal_self->registers.argument[1] = 1;
    hal_ring(HAL_DEVICE_WAKE);
}

void hal_board_idle(struct hal_hart *self, uint64_t deadline) {
    if (hal_rocket_engine == HAL_ON_RTL) {
        hal_rocket_idle(self, deadline);
    } else if (hal_rocket_engine == HAL_ON_MODEL) {
        self->registers.argument[0] = deadline;
        hal_ring(HAL_DEVICE_SLEEP_UNTIL);
    } else {
        hal_clint_idle(HAL_ROCKET_CLINT, self, hal_rocket_tick(deadline));
    }
    if (hal_load(&hal_rocket_migrating))
        hal_rocket_follow(self);
}
