/* Calls to the firmware below us (RISC-V Supervisor Binary Interface Specification, 1.0). */
#ifndef HAL_RISCV_SBI_H
#define HAL_RISCV_SBI_H

#include <stdint.h>

/* Extension ids. We call only function 0 of each. */
enum hal_sbi_extension {
    HAL_SBI_SET_TIMER = 0x54494d45,
    HAL_SBI_SEND_IPI = 0x735049,
    HAL_SBI_HART_START = 0x48534d,
};

/* Returns 0, or an error below 0. */
static inline intptr_t hal_sbi(enum hal_sbi_extension extension, uintptr_t first,
                               uintptr_t second) {
    register uintptr_t a0 __asm__("a0") = first;
    register uintptr_t a1 __asm__("a1") = second;
    register uintptr_t a2 __asm__("a2") = 0;
    register uintptr_t a6 __asm__("a6") = 0;
    register uintptr_t a7 __asm__("a7") = extension;
    __asm__ volatile("ecall" : "+r"(a0), "+r"(a1) : "r"(a2), "r"(a6), "r"(a7) : "memory");
    return (intptr_t)a0;
}

#endif
