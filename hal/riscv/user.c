#include "hal/riscv/user.h"

_Static_assert(offsetof(struct hal_user_frame, registers.f) == HAL_USER_FLOATS, "see user_trap.S");
_Static_assert(offsetof(struct hal_user_frame, registers.fcsr) == HAL_USER_FCSR, "likewise");
_Static_assert(offsetof(struct hal_user_frame, kernel_tp) == HAL_USER_KERNEL_TP, "likewise");

/* Only each hart's own copies are used. The frame is NULL while the hart is in the kernel. */
__thread struct hal_user_frame *hal_user_running HAL_HOT_TLS;
__thread uintptr_t hal_user_sp HAL_HOT_TLS;

void hal_user_trap(void);

void hal_user_start(const void *page_table) {
    enum { ALL_ACCESSES = 0x1f, SV39 = 8, PREVIOUS_MODE = 0x1800 };
    /* Without a PMP entry, user mode could reach nothing. Entries 0 and 1 guard the stack. */
    hal_csr_write(pmpaddr2, -1L);
    hal_csr_write(pmpcfg0, hal_csr_read(pmpcfg0) | ALL_ACCESSES << 16);
    hal_csr_write(satp, (uintptr_t)SV39 << 60 | (uintptr_t)page_table >> 12);
    __asm__ volatile("csrc mstatus, %0" : : "r"(PREVIOUS_MODE)); /* mret leaves it so, too */
    hal_csr_write(mtvec, hal_user_trap);
    hal_board_acknowledge(hal_self); /* the interrupt that started the hart */
    hal_user_flush();
    hal_self->registers.argument[0] = (uintptr_t)page_table;
    hal_ring(HAL_DEVICE_PAGE_TABLE);
}

void hal_user_reload_floats(void) {
    __asm__ volatile("csrs mstatus, %0" : : "r"(HAL_STATUS_FPU_DIRTY));
}

void hal_user_flush(void) {
    __asm__ volatile("sfence.vma\nfence.i" : : : "memory");
}

void hal_user_interrupt(unsigned index) {
    if (!hal_has_device(hal_self)) {
        hal_board_interrupt(hal_machine.harts[index]->id);
        return;
    }
    hal_self->registers.argument[0] = index;
    hal_ring(HAL_DEVICE_INTERRUPT);
}
