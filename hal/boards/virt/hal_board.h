/* QEMU's virt machine: in machine mode, or under SBI firmware. virt32 and virt-sbi use this too. */
#ifndef HAL_BOARD_H
#define HAL_BOARD_H

#include "hal/drivers/plic.h"
#include "hal/riscv/atomic.h"
#include "hal/riscv/cpu.h"

#define HAL_MAX_HARTS 512
#define HAL_ARGUMENTS_MAX 16384
#define HAL_BOARD_HAS_DEVICE 1
#define HAL_BOARD_HAS_TREE 1
/* Few: there are more harts than host CPUs, so the one that we wait for is rarely running. */
#define HAL_BOARD_SPINS 100

#ifdef HAL_SUPERVISOR
#define HAL_BOARD_GUARDS_STACKS 0 /* only the SBI firmware can set the PMP */
#define hal_virt_context(self) (2 * (self)->id + 1)
#else
#define HAL_BOARD_GUARDS_STACKS 1
#define HAL_BOARD_PMP_ENTRIES 16
#define HAL_BOARD_WIDE_GUARD 0x40000
#define hal_virt_context(self) (2 * (self)->id)
#endif

#define HAL_BOARD_HAS_INTERRUPTS 1
#define HAL_BOARD_IRQS 53 /* as many as QEMU 7.2 has */
#define HAL_BOARD_UART_IRQ 10
#define HAL_VIRT_PLIC 0xc000000
#define hal_board_irq_claim(self) hal_plic_claim(HAL_VIRT_PLIC, hal_virt_context(self))

/* Without the chip model there are no cycles to count, so a "cycle" is a host nanosecond. QEMU's
 * timer ticks at 10 MHz. */
#define HAL_VIRT_CYCLES_A_TICK 100
#define HAL_BOARD_CYCLES_ARE "nanoseconds of the host's clock"

static inline uint64_t hal_board_cycles(void) {
    return hal_csr_read_counter(time) * HAL_VIRT_CYCLES_A_TICK;
}

/* QEMU sizes a hart's software TLB at each flush, by how full it is. The few flushes of a boot
 * leave 64 entries, for good, and a program that roams over a megabyte then runs half as fast.
 * Filling it from the flash, and flushing, doubles it each time. No modelled cycle depends on this.
 */
#define hal_board_prepare_hart hal_virt_grow_tlb
/* Each mode has its own TLB. An image that has user mode grows that one. */
void hal_user_touch(uintptr_t start, uintptr_t end) __attribute__((weak));
static inline void hal_virt_grow_tlb(void) {
    enum { FLASH = 0x20000000, PAGE = 4096, MIN_ENTRIES = 64, ENTRIES = 1024 };
    for (uintptr_t pages = MIN_ENTRIES; pages < ENTRIES; pages *= 2) {
        if (hal_user_touch)
            hal_user_touch(FLASH, FLASH + pages * PAGE);
        for (uintptr_t page = 0; page < pages && !hal_user_touch; page++)
            (void)*(volatile char *)(FLASH + page * PAGE);
        __asm__ volatile("sfence.vma");
    }
}

static inline uint64_t hal_virt_tick(uint64_t cycle) {
    return cycle == HAL_NEVER ? HAL_NEVER : cycle / HAL_VIRT_CYCLES_A_TICK + 1;
}

#endif
