/* 4 or 8 VexRiscv cores on LiteX's bus: rv32im, with no atomics and no device tree.
 *
 * The data caches are not coherent, so the image lies in uncached RAM, from 0x80000000.
 * qemu/antler/soc/design.py is the hardware. */
#ifndef HAL_BOARD_H
#define HAL_BOARD_H

#include "hal/boards/vexriscv/shape.h"
#include "hal/drivers/litex_irq.h"
#include "hal/riscv/cpu.h"
#include "hal/riscv/locked.h"

#define HAL_BOARD_HAS_DEVICE 0
#define HAL_BOARD_HAS_TREE 0
#define HAL_BOARD_CYCLES_ARE NULL

#define HAL_BOARD_HAS_INTERRUPTS 1
#define HAL_BOARD_IRQS 1
#define HAL_BOARD_UART_IRQ 0
#define hal_board_irq_claim(self) hal_litex_irq_claim(HAL_BOARD_IRQS)

struct hal_vexriscv_control {
    uint32_t hart, harts, ram_bytes, clock_hz, exit;
    /* A ticket lock. Reading `ticket` returns the next ticket in byte 0, and the one being served
     * in byte 1. Any write to `serving` adds 1 to it.
     */
    uint32_t ticket, serving;
};
#define HAL_VEXRISCV_CONTROL ((volatile struct hal_vexriscv_control *)HAL_ID_ADDRESS)

static inline void hal_board_lock(void) {
    uint32_t drawn = HAL_VEXRISCV_CONTROL->ticket;
    for (uint32_t serving = drawn >> 8; serving != (drawn & 0xff);)
        serving = HAL_VEXRISCV_CONTROL->serving;
}

static inline void hal_board_unlock(void) {
    HAL_VEXRISCV_CONTROL->serving = 0;
}

/* All cores' counters agree with the CLINT's mtime, and reading one needs no bus. */
static inline uint64_t hal_board_cycles(void) {
    return hal_csr_read_counter(mcycle);
}

#endif
