/* A stock LiteX SoC with VexRiscv-SMP: rv32ima, coherent, with no device tree.
 *
 * Its BIOS sends all harts to the entry at once, and with the same arguments. */
#ifndef HAL_BOARD_H
#define HAL_BOARD_H

#include "hal/riscv/atomic.h"
#include "hal/riscv/cpu.h"

#define HAL_MAX_HARTS 32
#define HAL_ARGUMENTS_MAX 1 /* there are none: `make image` builds the options in */
#define HAL_BOARD_HAS_DEVICE 0
#define HAL_BOARD_HAS_TREE 0
#define HAL_BOARD_HAS_INTERRUPTS 1
#define HAL_BOARD_GUARDS_STACKS 0
#define HAL_BOARD_CYCLES_ARE NULL
#define HAL_BOARD_SPINS 100

/* The CLINT's mtime, which counts the system's clock. These cores have no mcycle. */
static inline uint64_t hal_board_cycles(void) {
    volatile uint32_t *mtime = (uint32_t *)(HAL_LITEX_CLINT + 0xbff8);
    return hal_read_halves(mtime[1], mtime[0]);
}

#endif
