/* For assembly files: a function in a section of its own, with unwind information. */
/* clang-format off */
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

.macro load_gp
    .option push
    .option norelax
    la gp, __global_pointer$
    .option pop
.endm

#if __riscv_flen == 64
#define LOAD_FLOAT fld
#define STORE_FLOAT fsd
#else
#define LOAD_FLOAT flw
#define STORE_FLOAT fsw
#endif
