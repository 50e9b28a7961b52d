/* A board to copy; docs/porting.md is the guide. As it stands it is QEMU's 32-bit virt, taken for
 * a small machine with no device tree. */
#ifndef HAL_BOARD_H
#define HAL_BOARD_H

#include "hal/riscv/atomic.h" /* or locked.h, without the A extension */
#include "hal/riscv/cpu.h"

#define HAL_MAX_HARTS 4
#define HAL_ARGUMENTS_MAX 1        /* there are no boot arguments: an image brings its own */
#define HAL_BOARD_HAS_TREE 0       /* 1 takes the harts and the RAM from a device tree in a1 */
#define HAL_BOARD_HAS_DEVICE 0     /* that is the chip model's */
#define HAL_BOARD_GUARDS_STACKS 0  /* 1 spends a page on each stack's guard, and needs PMP */
#define HAL_BOARD_HAS_INTERRUPTS 1 /* timers and pre-emption; hal/options.h has more */
#define HAL_BOARD_SPINS 100        /* polls before a hart sleeps */
/* NULL on hardware, where the counter counts cycles. */
#define HAL_BOARD_CYCLES_ARE "ticks of the host's clock"

#define BOARD_CLINT 0x2000000
#define BOARD_MTIME ((volatile uint32_t *)(BOARD_CLINT + 0xbff8))

/* The CLINT's counter is the same for all harts, and is there on cores that lack mcycle. */
static inline uint64_t hal_board_cycles(void) {
    return hal_read_halves(BOARD_MTIME[1], BOARD_MTIME[0]);
}

#endif
