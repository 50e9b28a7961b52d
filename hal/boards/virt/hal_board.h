/* QEMU's virt machine, in machine mode. */
#ifndef HAL_BOARD_H
#define HAL_BOARD_H

#include "hal/riscv/atomic.h"
#include "hal/riscv/csr.h"
#include "hal/riscv/tls.h"

#define HAL_BOARD_NAME "virt"
#define HAL_MAX_HARTS 512
#define HAL_ARGUMENTS_MAX 16384
#define HAL_BOARD_HAS_DEVICE 1
/* Few: there are more harts than host CPUs, so the one that we wait for is rarely running. */
#define HAL_BOARD_SPINS 100

/* Without the chip model there are no cycles to count, so a "cycle" is a host nanosecond. QEMU's
 * timer ticks at 10 MHz. */
#define HAL_VIRT_CYCLES_A_TICK 100
#define HAL_BOARD_CYCLES_ARE "nanoseconds of the host's clock"

static inline uint64_t hal_board_cycles(void) {
    return hal_csr_read(time) * HAL_VIRT_CYCLES_A_TICK;
}

#endif
