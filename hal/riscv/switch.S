/* Changing stacks. hal/hal.h says what each function does, and cpu.h has struct hal_context. */
#include "hal/riscv/word.h"

#define RA (0 * HAL_WORD)
#define SP (1 * HAL_WORD)
#define TP (2 * HAL_WORD)
#define FCSR (3 * HAL_WORD)
#define S0 (4 * HAL_WORD)
#define FS0 (16 * HAL_WORD)

#if __riscv_flen == 64
#define LOAD_FLOAT fld
#define STORE_FLOAT fsd
#else
#define LOAD_FLOAT flw
#define STORE_FLOAT fsw
#endif

    .cfi_sections .debug_frame

.macro function name
    .section .text.\name, "ax"
    .globl \name
    .type \name, @function
\name:
    .cfi_startproc
.endm

.macro end name
    .cfi_endproc
    .size \name, . - \name
.endm

.macro move_registers word, float, context
    \word ra, RA(\context)
    \word sp, SP(\context)
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11
    \word s\n, S0 + \n * HAL_WORD(\context)
#ifdef __riscv_flen
    \float fs\n, FS0 + \n * 8(\context)
#endif
    .endr
.endm

function hal_switch
    move_registers HAL_STORE, STORE_FLOAT, a0
resume:
#ifdef __riscv_flen
    HAL_LOAD t0, FCSR(a1)
    fscsr t0, t0
    HAL_STORE t0, FCSR(a0)
#endif
    HAL_LOAD tp, TP(a1)
    move_registers HAL_LOAD, LOAD_FLOAT, a1
    ret
end hal_switch

function hal_switch_for_good
    .cfi_undefined ra
    mv s0, a0
    HAL_LOAD sp, SP(s0)
    HAL_LOAD t0, %tprel_lo(hal_self)(tp)
    HAL_LOAD tp, HAL_WORD(t0)   /* the hart's own TLS: the caller's is about to go */
    mv a0, a2
    jalr a1
    mv a0, s0                   /* `resume` leaves the old fcsr there, to be overwritten later */
    mv a1, s0
    tail resume
end hal_switch_for_good

/* Where a new context returns to, with its entry in s1 and the argument in s2. */
function hal_context_enter
    .cfi_undefined ra
    mv a0, s2
    jalr s1
end hal_context_enter

function hal_call_on_stack
    addi sp, sp, -16
    .cfi_def_cfa_offset 16
    HAL_STORE ra, 8(sp)
    HAL_STORE s0, 0(sp)
    .cfi_offset ra, -8
    .cfi_offset s0, -16
    mv s0, sp
    .cfi_def_cfa_register s0
    add a0, a0, a1
    andi sp, a0, -16
    mv a0, a3
    jalr a2
    mv sp, s0
    HAL_LOAD ra, 8(sp)
    HAL_LOAD s0, 0(sp)
    addi sp, sp, 16
    ret
end hal_call_on_stack
