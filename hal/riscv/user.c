#include "hal/riscv/user.h"

#include "hal/riscv/pmp.h"

_Static_assert(offsetof(struct hal_user_frame, registers.f) == HAL_USER_FLOATS, "see user_trap.S");
_Static_assert(offsetof(struct hal_user_frame, registers.fcsr) == HAL_USER_FCSR, "likewise");
_Static_assert(offsetof(struct hal_user_frame, kernel_tp) == HAL_USER_KERNEL_TP, "likewise");

enum { SV39 = 8, PAGE_BITS = 12 };

/* Only each hart's own copies are used. The frame is NULL while the hart is in the kernel. */
__thread struct hal_user_frame *hal_user_running HAL_HOT_TLS;
__thread uintptr_t hal_user_sp HAL_HOT_TLS;

void hal_user_trap(void);

static void prepare_user_mode(void) {
    hal_pmp_allow_user_mode();
    hal_csr_clear(mstatus, HAL_STATUS_PREVIOUS_MODE); /* mret leaves it so, too */
    hal_board_acknowledge(hal_self);                  /* the interrupt that started the hart */
}

/* Loads a byte of each page, in user mode, before there is a page table. */
void hal_user_touch(uintptr_t start, uintptr_t end) {
    uintptr_t vector = hal_csr_read(mtvec);
    prepare_user_mode();
    __asm__ volatile("la t0, 2f; csrw mtvec, t0\n"
                     "la t0, 1f; csrw mepc, t0; mret\n"
                     "1: lb t0, (%0); add %0, %0, %2; bltu %0, %1, 1b\n"
                     "ecall\n"
                     ".balign 4; 2:"
                     : "+&r"(start)
                     : "r"(end), "r"(1 << PAGE_BITS)
                     : "t0");
    hal_csr_write(mtvec, vector);
}

void hal_user_start(const void *page_table) {
    prepare_user_mode();
    hal_csr_write(satp, (uintptr_t)SV39 << 60 | (uintptr_t)page_table >> PAGE_BITS);
    hal_csr_write(mtvec, hal_user_trap);
    hal_user_flush();
    hal_self->registers.argument[0] = (uintptr_t)page_table;
    hal_ring(HAL_DEVICE_PAGE_TABLE);
}

void hal_user_reload_floats(void) {
    hal_csr_set(mstatus, HAL_STATUS_FPU_DIRTY);
}

void hal_user_flush(void) {
    __asm__ volatile("sfence.vma\nfence.i" : : : "memory");
}
