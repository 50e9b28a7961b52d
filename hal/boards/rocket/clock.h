/* Time on any Rocket. Its mtime ticks only every 100 cycles, and its mcycle stops in `wfi`. So a
 * hart sets mcycle by mtime once, and from then on waits by polling mip, which takes no bus. */
#ifndef HAL_BOARDS_ROCKET_CLOCK_H
#define HAL_BOARDS_ROCKET_CLOCK_H

#include "hal/drivers/clint.h"

enum { HAL_ROCKET_CLINT = 0x2000000, HAL_ROCKET_CYCLES_A_TICK = 100 };
#define HAL_ROCKET_MTIME (*(volatile uint64_t *)(HAL_ROCKET_CLINT + HAL_CLINT_MTIME))

/* At the start of a tick, so that all harts agree within the time of a load. */
static inline void hal_rocket_set_mcycle(void) {
    uint64_t before = HAL_ROCKET_MTIME;
    uint64_t tick;
    do
        tick = HAL_ROCKET_MTIME;
    while (tick == before);
    hal_csr_write(mcycle, tick * HAL_ROCKET_CYCLES_A_TICK);
}

static inline uint64_t hal_rocket_tick(uint64_t cycle) {
    return cycle == HAL_NEVER ? HAL_NEVER : cycle / HAL_ROCKET_CYCLES_A_TICK + 1;
}

static inline void hal_rocket_idle(struct hal_hart *self, uint64_t deadline) {
    unsigned long enabled = hal_clint_arm(HAL_ROCKET_CLINT, self, hal_rocket_tick(deadline));
    unsigned long pending;
    do
        pending = hal_csr_read(mip);
    while (!(pending & enabled));
    hal_clint_clear(HAL_ROCKET_CLINT, self);
}

#endif
