/* Control and status registers. */
#ifndef HAL_RISCV_CSR_H
#define HAL_RISCV_CSR_H

#define HAL_MIE_SOFTWARE 0x8
#define HAL_MIE_TIMER 0x80
#define HAL_MSTATUS_FPU_ON 0x2000

#define hal_csr_read(name)                                                                         \
    __extension__({                                                                                \
        unsigned long value_;                                                                      \
        __asm__ volatile("csrr %0, " #name : "=r"(value_));                                        \
        value_;                                                                                    \
    })
#define hal_csr_write(name, value) __asm__ volatile("csrw " #name ", %0" : : "r"(value) : "memory")

#endif
