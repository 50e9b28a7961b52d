/* The interrupt controller of LiteX's VexRiscv cores: two CSRs in each core, with a bit for each of
 * 32 lines. Every core sees every line, for as long as its device raises it. */
#ifndef HAL_DRIVERS_LITEX_IRQ_H
#define HAL_DRIVERS_LITEX_IRQ_H

#include "hal/riscv/csr.h"

#define HAL_LITEX_IRQ_MASK 0xbc0
#define HAL_LITEX_IRQ_PENDING 0xfc0 /* of those in the mask */

static inline void hal_litex_irq_enable(unsigned irq, bool on) {
    if (on)
        hal_csr_set(HAL_LITEX_IRQ_MASK, 1UL << irq);
    else
        hal_csr_clear(HAL_LITEX_IRQ_MASK, 1UL << irq);
}

/* The lowest, or `lines` if none below that is pending. */
static inline unsigned hal_litex_irq_claim(unsigned lines) {
    unsigned long pending = hal_csr_read(HAL_LITEX_IRQ_PENDING);
    unsigned irq = 0;
    for (; !(pending & 1) && irq < lines; pending >>= 1)
        irq++;
    return irq;
}

#endif
