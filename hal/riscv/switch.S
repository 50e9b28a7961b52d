/* Context switches. hal/hal.h says what each function does, and cpu.h has struct hal_context. */
#include "hal/events.h"
#include "hal/riscv/asm.h"
#include "hal/riscv/csr.h"

#define RA (0 * HAL_WORD)
#define SP (1 * HAL_WORD)
#define TP (2 * HAL_WORD)
#define FCSR (3 * HAL_WORD)
#define S0 (4 * HAL_WORD)
#define FS0 (16 * HAL_WORD)
#define VECTORS (FS0 + 12 * 8)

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

/* Marks the next instruction: see hal/events.h. */
.macro marker event
.Lmarked\@:
    .pushsection .antler.events, "o", @progbits, .Lmarked\@
    .dc.a .Lmarked\@, \event, 0
    .popsection
.endm

function hal_switch
    move_registers HAL_STORE, STORE_FLOAT, a0
resume:
#ifdef __riscv_flen
    HAL_LOAD t0, FCSR(a1)
#ifdef HAL_VECTOR
    bltz t0, switch_vectors
#endif
    fscsr t0, t0
    HAL_STORE t0, FCSR(a0)
#endif
load:
    marker HAL_EVENT_SWITCH
    HAL_LOAD tp, TP(a1)
    move_registers HAL_LOAD, LOAD_FLOAT, a1
    ret

#ifdef HAL_VECTOR
    .option arch, +v
/* A context that has ever used the vector unit saves that state below its stack pointer. */
switch_vectors:
    andi t0, t0, ~HAL_CONTEXT_HAS_VECTORS
    fscsr t0, t0
    ori t0, t0, HAL_CONTEXT_HAS_VECTORS
    sd t0, FCSR(a0)
    csrr t1, vlenb
    slli t1, t1, 3              /* the bytes of eight registers */
    li t2, HAL_STATUS_VECTOR_USED
    csrrc t0, HAL_CSR(status), t2
    and t0, t0, t2
    beqz t0, 1f
    beq a0, a1, 1f              /* from hal_switch_for_good */

    addi t0, sp, -32
    slli t3, t1, 2
    sub sp, t0, t3              /* so that an interrupt's frame goes below all that */
    csrr t3, vl
    csrr t4, vtype
    csrr t5, vcsr
    sd t3, 0(t0)
    sd t4, 8(t0)
    sd t5, 16(t0)
    .irp n, 24, 16, 8, 0
    sub t0, t0, t1
    vs8r.v v\n, (t0)
    .endr
    sd t0, VECTORS(a0)
    csrc HAL_CSR(status), t2    /* a vector store may mark the unit as used */

1:  ld t0, VECTORS(a1)
    beqz t0, load
    .irp n, 0, 8, 16, 24
    vl8re64.v v\n, (t0)
    add t0, t0, t1
    .endr
    ld t3, 0(t0)
    ld t4, 8(t0)
    ld t5, 16(t0)
    vsetvl zero, t3, t4
    csrw vcsr, t5
    j load
#endif
end hal_switch

/* Where a new context returns to, with its entry in s1 and the argument in s2. */
function hal_context_enter
    .cfi_undefined ra
    mv a0, s2
    jalr s1
end hal_context_enter

function hal_switch_for_good
    .cfi_undefined ra
    mv s0, a0
#ifdef HAL_VECTOR
    ld t0, VECTORS(s0)
    bnez t0, 1f
#endif
    HAL_LOAD t0, SP(s0)
1:  mv sp, t0
    HAL_LOAD t0, %tprel_lo(hal_self)(tp)
    marker HAL_EVENT_EXIT
    HAL_LOAD tp, HAL_WORD(t0)   /* the hart's own TLS: the caller's is about to be freed */
    mv a0, a2
    jalr a1
    mv a0, s0                   /* `resume` leaves the old fcsr there, to be overwritten later */
    mv a1, s0
    tail resume
end hal_switch_for_good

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

/* For hal_call_cold(): calls t2 with the arguments t3 and t4. */
#define COLD_FRAME (12 * HAL_WORD)
function hal_keep_arguments
    addi sp, sp, -COLD_FRAME
    .cfi_def_cfa_offset COLD_FRAME
    HAL_STORE ra, 8 * HAL_WORD(sp)
    .cfi_offset ra, -4 * HAL_WORD
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7
    HAL_STORE a\n, \n * HAL_WORD(sp)
    .endr
    mv a0, t3
    mv a1, t4
    jalr t2
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7
    HAL_LOAD a\n, \n * HAL_WORD(sp)
    .endr
    HAL_LOAD ra, 8 * HAL_WORD(sp)
    addi sp, sp, COLD_FRAME
    ret
end hal_keep_arguments
