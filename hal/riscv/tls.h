/* Words of TLS in the section .tdata.hot, which the linker script puts within one instruction's
 * reach of tp. The compiler cannot know that, and would keep a register for each one's address. */
#ifndef HAL_RISCV_TLS_H
#define HAL_RISCV_TLS_H

#if __riscv_xlen == 64
#define HAL_LOAD_WORD "ld"
#define HAL_STORE_WORD "sd"
#else
#define HAL_LOAD_WORD "lw"
#define HAL_STORE_WORD "sw"
#endif

#define HAL_HOT_TLS __attribute__((section(".tdata.hot")))

#define hal_tls_load(name)                                                                         \
    __extension__({                                                                                \
        hal_word_t value_;                                                                         \
        __asm__ volatile(HAL_LOAD_WORD " %0, %%tprel_lo(" #name ")(tp)" : "=r"(value_));           \
        value_;                                                                                    \
    })
#define hal_tls_store(name, value)                                                                 \
    __asm__ volatile(HAL_STORE_WORD " %0, %%tprel_lo(" #name ")(tp)" : : "r"(value) : "memory")

#endif
