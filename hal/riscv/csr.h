/* Control and status registers. A board that runs in supervisor mode defines HAL_SUPERVISOR. */
#ifndef HAL_RISCV_CSR_H
#define HAL_RISCV_CSR_H

#include "hal/riscv/word.h"

#ifdef HAL_SUPERVISOR
#define HAL_CSR(name) s##name
#define HAL_IE_SOFTWARE 0x2
#define HAL_IE_TIMER 0x20
#define HAL_IE_EXTERNAL 0x200
#define HAL_STATUS_INTERRUPTS_ON 0x2
#else
#define HAL_CSR(name) m##name
#define HAL_IE_SOFTWARE 0x8
#define HAL_IE_TIMER 0x80
#define HAL_IE_EXTERNAL 0x800
#define HAL_STATUS_INTERRUPTS_ON 0x8
#endif
#define HAL_STATUS_PREVIOUS_MODE 0x1800
#define HAL_STATUS_FPU_ON 0x2000
#define HAL_STATUS_FPU_DIRTY 0x6000
#define HAL_STATUS_VECTOR_ON 0x200
#define HAL_STATUS_VECTOR_USED 0x400 /* a change to any vector state sets it */

/* Set above the fcsr bits of a saved context if the hart has a vector unit. Keeping the flag there
 * costs a switch on other harts only one branch. */
#define HAL_CONTEXT_HAS_VECTORS (-0x100)

#define hal_csr_read(name)                                                                         \
    __extension__({                                                                                \
        unsigned long value_;                                                                      \
        __asm__ volatile("csrr %0, " HAL_TEXT(name) : "=r"(value_));                               \
        value_;                                                                                    \
    })
#define hal_csr_write(name, value)                                                                 \
    __asm__ volatile("csrw " HAL_TEXT(name) ", %0" : : "r"(value) : "memory")
#define hal_csr_set(name, bits)                                                                    \
    __asm__ volatile("csrs " HAL_TEXT(name) ", %0" : : "rK"(bits) : "memory")
#define hal_csr_clear(name, bits)                                                                  \
    __asm__ volatile("csrc " HAL_TEXT(name) ", %0" : : "rK"(bits) : "memory")

/* A 64-bit counter in two halves: read again if the low one has carried in between. */
#define hal_read_halves(high, low)                                                                 \
    __extension__({                                                                                \
        uint32_t high_;                                                                            \
        uint32_t low_;                                                                             \
        do {                                                                                       \
            high_ = (high);                                                                        \
            low_ = (low);                                                                          \
        } while (high_ != (high));                                                                 \
        (uint64_t) high_ << 32 | low_;                                                             \
    })

#if __riscv_xlen == 64
#define hal_csr_read_counter(name) hal_csr_read(name)
#else
#define hal_csr_read_counter(name) hal_read_halves(hal_csr_read(name##h), hal_csr_read(name))
#endif

#endif
