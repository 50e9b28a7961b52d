/* Four coherent Rocket cores in Verilator; qemu/antler/soc/rocket.v is the hardware.
 *
 * That is slow, so the image boots on QEMU's virt machine, which has its RAM and its CLINT at the
 * same addresses, and migrates to the RTL for the work that is timed. rocket-model is the same
 * code, but stays on QEMU, where the chip model times it. An image for a real board is
 * litex-rocket's. */
#ifndef HAL_BOARD_H
#define HAL_BOARD_H

#include "hal/riscv/atomic.h"
#include "hal/riscv/cpu.h"

#define HAL_MAX_HARTS 4
#define HAL_ARGUMENTS_MAX 16384
#define HAL_BOARD_HAS_DEVICE 1
#define HAL_BOARD_STANDS_IN 1
#define HAL_BOARD_HAS_TREE 1
#define HAL_BOARD_GUARDS_STACKS 1
#define HAL_BOARD_PMP_ENTRIES 8
#define HAL_BOARD_SPINS 100
#define HAL_BOARD_CYCLES_ARE (hal_rocket_has_rtl ? NULL : "nanoseconds of the host's clock")

/* A variable, so that both boards have the same instructions at the same addresses. */
extern bool hal_rocket_has_rtl;
/* What executes the image now. It changes only while all harts wait. */
extern enum hal_rocket_engine { HAL_ON_QEMU, HAL_ON_MODEL, HAL_ON_RTL } hal_rocket_engine;

uint64_t hal_rocket_qemu_cycles(void);

static inline uint64_t hal_board_cycles(void) {
    return hal_rocket_engine == HAL_ON_QEMU ? hal_rocket_qemu_cycles() : hal_csr_read(mcycle);
}

#define hal_board_has_host() (hal_rocket_engine != HAL_ON_RTL)
#define hal_board_hart_online hal_rocket_hart_online
#define hal_board_fast_forward hal_rocket_fast_forward
void hal_rocket_hart_online(struct hal_hart *self);
void hal_rocket_fast_forward(bool on);

#endif
