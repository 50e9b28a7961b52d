/* Physical memory protection. Only locked entries apply to machine mode, and stay until reset.
 *
 *   0, 1   locked   the guard below the hart's own stack
 *   2, 3   locked   the image's code and constants, which may not be written
 *   4, 5            the guard below the running thread's stack
 *   7               all the rest, for user mode
 *
 * Of each pair, the first only holds where the second's range starts. */
#ifndef HAL_RISCV_PMP_H
#define HAL_RISCV_PMP_H

#include "hal/hal.h"

enum { HAL_PMP_READ = 1, HAL_PMP_EXECUTE = 4, HAL_PMP_TOP_OF_RANGE = 8, HAL_PMP_LOCKED = 0x80 };
enum { HAL_PMP_ALL_MEMORY = 0x1f };

/* In pmp.S. Makes entry 1 guard that range, and returns whether the core could do exactly that. */
bool hal_pmp_guard_hart(uintptr_t start, uintptr_t end);

static inline void hal_pmp_protect_code(uintptr_t start, uintptr_t end) {
    hal_csr_write(pmpaddr2, start >> 2);
    hal_csr_write(pmpaddr3, end >> 2);
    hal_csr_set(
        pmpcfg0,
        (unsigned long)(HAL_PMP_LOCKED | HAL_PMP_TOP_OF_RANGE | HAL_PMP_READ | HAL_PMP_EXECUTE)
            << 24);
}

/* For entries 4 to 7, a byte each. */
static inline void hal_pmp_configure_upper(uint32_t bytes) {
#if __riscv_xlen == 64
    hal_csr_set(pmpcfg0, (unsigned long)bytes << 32);
#else
    hal_csr_set(pmpcfg1, bytes);
#endif
}

static inline void hal_pmp_allow_user_mode(void) {
    hal_csr_write(pmpaddr7, -1L);
    hal_pmp_configure_upper(HAL_PMP_ALL_MEMORY << 24);
}

#endif
