/* What interrupt.S and the C beside it share. */
#ifndef HAL_RISCV_IRQ_FRAME_H
#define HAL_RISCV_IRQ_FRAME_H

#include "hal/riscv/word.h"

/* In struct hal_hart. */
#define HAL_HART_HANDLER_FRAME (3 * HAL_WORD)
#define HAL_HART_ARGUMENTS (4 * HAL_WORD)

#define HAL_FLOAT_TEMPORARY_COUNT 20

#endif
