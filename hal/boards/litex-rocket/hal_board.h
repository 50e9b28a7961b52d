/* A stock LiteX SoC with Rocket: rv64imac or rv64gc, coherent, with no device tree.
 *
 * Its BIOS sends all harts to the entry at once, and with the same arguments. */
#ifndef HAL_BOARD_H
#define HAL_BOARD_H

#include "hal/riscv/atomic.h"
#include "hal/riscv/cpu.h"

#define HAL_MAX_HARTS 8
#define HAL_ARGUMENTS_MAX 1 /* there are none: `make image` builds the options in */
#define HAL_BOARD_HAS_DEVICE 0
#define HAL_BOARD_HAS_TREE 0
#define HAL_BOARD_HAS_INTERRUPTS 1
#define HAL_BOARD_GUARDS_STACKS 1
#define HAL_BOARD_CYCLES_ARE NULL
#define HAL_BOARD_SPINS 100

/* See hal/boards/rocket/clock.h. */
static inline uint64_t hal_board_cycles(void) {
    return hal_csr_read(mcycle);
}

#define hal_board_hart_online(self) hal_rocket_hart_online()
void hal_rocket_hart_online(void);

#endif
