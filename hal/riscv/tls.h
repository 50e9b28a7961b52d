/* Words of TLS in the section .tdata.hot, which the linker script puts within one instruction's
 * reach of tp. The compiler cannot know that, and would keep a register for each one's address. */
#ifndef HAL_RISCV_TLS_H
#define HAL_RISCV_TLS_H

#include "hal/riscv/word.h"

#define HAL_HOT_TLS __attribute__((section(".tdata.hot")))

#define hal_tls_load(name)                                                                         \
    __extension__({                                                                                \
        hal_word_t value_;                                                                         \
        __asm__ volatile(HAL_TEXT(HAL_LOAD) " %0, %%tprel_lo(" #name ")(tp)" : "=r"(value_));      \
        value_;                                                                                    \
    })
#define hal_tls_store(name, value)                                                                 \
    __asm__ volatile(HAL_TEXT(HAL_STORE) " %0, %%tprel_lo(" #name ")(tp)"                          \
                     :                                                                             \
                     : "r"(value)                                                                  \
                     : "memor"                                                                     \
                       "y")

#endif
