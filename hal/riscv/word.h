/* The core's width, for C and for assembly. */
#ifndef HAL_RISCV_WORD_H
#define HAL_RISCV_WORD_H

#if __riscv_xlen == 64
#define HAL_WORD 8
#define HAL_LOAD ld
#define HAL_STORE sd
#else
#define HAL_WORD 4
#define HAL_LOAD lw
#define HAL_STORE sw
#endif

#define HAL_TEXT(macro) HAL_TEXT_(macro)
#define HAL_TEXT_(word) #word

#endif
