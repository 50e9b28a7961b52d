/* Stands in for the vexriscv board under the chip model, on QEMU's virt machine. It runs that
 * board's instructions: rv32im, atomics by a ticket lock, polling, and copying for DMA. Only the
 * lock, the counter and the interrupts are implemented differently, with about as many accesses. */
#ifndef HAL_BOARD_H
#define HAL_BOARD_H

#include "hal/boards/vexriscv/shape.h"
#include "hal/riscv/cpu.h"
#include "hal/riscv/locked.h"

#define HAL_BOARD_HAS_DEVICE 1
#define HAL_BOARD_STANDS_IN 1
#define HAL_BOARD_HAS_TREE 1

/* Without the model, as on virt. */
#define HAL_VIRT_CYCLES_A_TICK 100
#define HAL_BOARD_CYCLES_ARE "nanoseconds of the host's clock"

/* A ticket lock: byte 3 is the ticket being served, and byte 0 counts the holder and the waiters.
 */
extern uint32_t hal_tickets;

/* QEMU's core has amoadd.w, though the compiler must not know. It stands for one bus access. */
#define HAL_AMOADD ".insn r 0x2f, 2, 0, "

static inline void hal_board_lock(void) {
    uint32_t old;
    __asm__ volatile(HAL_AMOADD "%0, %1, %2" : "=r"(old) : "r"(&hal_tickets), "r"(1));
    /* The fence has the model run the other harts up to the load, and fills the load's delay. */
    /* NOLINTNEXTLINE(bugprone-infinite-loop): the asm sets `serving` */
    for (uint32_t serving = old >> 24, mine = (serving + old) & 0xff; serving != mine;)
        __asm__ volatile("lbu %0, 3(%1)\nfence r, rw" : "=r"(serving) : "r"(&hal_tickets));
}

static inline void hal_board_unlock(void) {
    __asm__ volatile(HAL_AMOADD "x0, %0, %1" : : "r"(&hal_tickets), "r"((1 << 24) - 1));
}

uint64_t hal_stand_in_cycles(void);

static inline uint64_t hal_board_cycles(void) {
    return hal_stand_in_cycles();
}

#endif
