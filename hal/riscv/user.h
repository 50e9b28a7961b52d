/* User mode under Sv39, for a 64-bit board that runs in machine mode. Only runtime/linux uses it.
 *
 * The kernel stays untranslated, and is never interrupted. A trap from user mode saves the thread's
 * registers in its frame, and calls ant__user_trap() on the stack just below that. */
#ifndef HAL_RISCV_USER_H
#define HAL_RISCV_USER_H

/* In struct hal_user_frame. */
#define HAL_USER_FLOATS 256
#define HAL_USER_FCSR 512
#define HAL_USER_KERNEL_TP 520

#ifndef __ASSEMBLER__
#include "hal/hal.h"

/* In the order of Linux's signal frame. */
struct hal_user_registers {
    union {
        uint64_t x[32]; /* but x[0] is the pc */
        struct {
            uint64_t pc, ra, sp, gp, tp, t[3], fp, s1, a[8];
        };
    };
    uint64_t f[32], fcsr;
};

struct hal_user_frame {
    struct hal_user_registers registers;
    uintptr_t kernel_tp;
} __attribute__((aligned(16)));

enum hal_cause {
    HAL_CAUSE_ILLEGAL_INSTRUCTION = 2,
    HAL_CAUSE_BREAKPOINT = 3,
    HAL_CAUSE_SYSTEM_CALL = 8,
    HAL_CAUSE_FETCH_PAGE_FAULT = 12,
    HAL_CAUSE_LOAD_PAGE_FAULT = 13,
    HAL_CAUSE_STORE_PAGE_FAULT = 15,
}; /* an interrupt's is negative */

/* Once for each hart. All have the same page table: see HAL_DEVICE_PAGE_TABLE. */
void hal_user_start(const void *page_table);

/* The frame lies on the caller's stack, and all below it may be overwritten. */
_Noreturn void hal_user_enter(struct hal_user_frame *frame);

/* Has the trap reload the floating-point registers, which the kernel has changed in the frame. */
void hal_user_reload_floats(void);

/* Makes this hart see the page table, and the code in memory, as they are now. */
void hal_user_flush(void);
#endif

#endif
