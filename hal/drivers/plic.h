/* The platform-level interrupt controller. A context is one hart in one mode. Line 0 is none. */
#ifndef HAL_DRIVERS_PLIC_H
#define HAL_DRIVERS_PLIC_H

#include <stdbool.h>
#include <stdint.h>

enum { HAL_PLIC_ENABLES = 0x2000, HAL_PLIC_ENABLES_STEP = 0x80 };
enum { HAL_PLIC_CONTEXTS = 0x200000, HAL_PLIC_CONTEXT_STEP = 0x1000 };

struct hal_plic_context {
    uint32_t threshold, claim;
};

static inline volatile struct hal_plic_context *hal_plic_context(uintptr_t base,
                                                                 uintptr_t context) {
    return (struct hal_plic_context *)(base + HAL_PLIC_CONTEXTS + context * HAL_PLIC_CONTEXT_STEP);
}

/* All lines have the same priority. That is written last, as QEMU only then looks at the rest. */
static inline void hal_plic_enable(uintptr_t base, uintptr_t context, unsigned irq, bool on) {
    volatile uint32_t *word =
        (uint32_t *)(base + HAL_PLIC_ENABLES + context * HAL_PLIC_ENABLES_STEP) + irq / 32;
    hal_plic_context(base, context)->threshold = 0;
    *word = (*word & ~(1U << irq % 32)) | (uint32_t)on << irq % 32;
    ((volatile uint32_t *)base)[irq] = on;
}

static inline unsigned hal_plic_claim(uintptr_t base, uintptr_t context) {
    return hal_plic_context(base, context)->claim;
}

static inline void hal_plic_complete(uintptr_t base, uintptr_t context, unsigned irq) {
    /* The handler's accesses to its device come first. */
    __asm__ volatile("fence io, o" : : : "memory");
    hal_plic_context(base, context)->claim = irq;
}

#endif
