/* The core-local interruptor: a software interrupt and a timer comparator for each hart. */
#ifndef HAL_DRIVERS_CLINT_H
#define HAL_DRIVERS_CLINT_H

#include "hal/hal.h"
#include "hal/riscv/csr.h"

enum { HAL_CLINT_MSIP = 0, HAL_CLINT_MTIMECMP = 0x4000, HAL_CLINT_MTIME = 0xbff8 };

static inline void hal_clint_interrupt(uintptr_t base, uintptr_t id) {
    /* The reason for the interrupt must be in memory before it arrives. */
    __asm__ volatile("fence w, o" : : : "memory");
    ((volatile uint32_t *)(base + HAL_CLINT_MSIP))[id] = 1;
}

/* `tick` is a value of mtime, or HAL_NEVER. Returns the interrupts that it has enabled. */
static inline unsigned long hal_clint_arm(uintptr_t base, struct hal_hart *self, uint64_t tick) {
    if (tick != HAL_NEVER && tick != self->alarm) {
        volatile uint32_t *compare = (uint32_t *)(base + HAL_CLINT_MTIMECMP) + 2 * self->id;
        compare[0] = (uint32_t)tick; /* the mixed value in between can only wake us early */
        compare[1] = (uint32_t)(tick >> 32);
        self->alarm = tick;
    }
    unsigned long enabled =
        HAL_IE_SOFTWARE | self->external | (tick == HAL_NEVER ? 0 : HAL_IE_TIMER);
    hal_csr_write(mie, enabled);
    return enabled;
}

static inline void hal_clint_clear(uintptr_t base, const struct hal_hart *self) {
    ((volatile uint32_t *)(base + HAL_CLINT_MSIP))[self->id] = 0;
    /* Clear, then look: an interrupt sent after the look must survive. */
    __asm__ volatile("fence o, r" : : : "memory");
}

static inline void hal_clint_idle(uintptr_t base, struct hal_hart *self, uint64_t tick) {
    hal_clint_arm(base, self, tick);
    __asm__ volatile("wfi" : : : "memory");
    hal_clint_clear(base, self);
}

#endif
