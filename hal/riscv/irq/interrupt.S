/* The entry and the exit of an interrupt.
 *
 * The handler runs on the interrupted thread's stack, with the hart's own TLS. The registers that a
 * call may change are saved there. The floating-point ones are saved only if they are used, by
 * turning the FPU off, so that the first use traps:
 *
 *   in a handler   the trap saves them in the frame, and the exit loads them again;
 *   in a thread    a pre-emption has parked them in its TLS, and the trap loads them. A thread
 *                  that does no more floating-point work has nothing to park the next time. */
#include "hal/riscv/asm.h"
#include "hal/riscv/csr.h"
#include "hal/riscv/irq/frame.h"

#define AT(n) ((n) * HAL_WORD)
#define EPC AT(16)
#define TP AT(17)
#define STATUS AT(18)
#define FCSR AT(19)
#define ARGUMENTS AT(20)        /* the chip device's, of which only a word can be in use */
#define FLOATS AT(24)
#ifdef __riscv_flen
#define FRAME (FLOATS + 8 * HAL_FLOAT_TEMPORARY_COUNT)
#else
#define FRAME FLOATS
#endif

#ifdef HAL_SUPERVISOR
#define TRAP_RETURN sret
#define EXTERNAL_CAUSE 9
#else
#define TRAP_RETURN mret
#define EXTERNAL_CAUSE 11
#endif
#define ILLEGAL_INSTRUCTION 2

.macro move_integers instruction
    .set at, 0
    .irp name, ra, t0, t1, t2, t3, t4, t5, t6, a0, a1, a2, a3, a4, a5, a6, a7
    \instruction \name, at(sp)
    .set at, at + HAL_WORD
    .endr
.endm

.macro move_floats instruction, offset, base
    .set at, \offset
    .irp name, t0, t1, t2, t3, t4, t5, t6, t7, t8, t9, t10, t11, a0, a1, a2, a3, a4, a5, a6, a7
    \instruction f\name, at(\base)
    .set at, at + 8
    .endr
.endm

/* Adds the offset of hal_parked_floats. The linker would take the base for tp. */
.macro find_parked_floats to, tls
    .option push
    .option norelax
    lui \to, %tprel_hi(hal_parked_floats)
    addi \to, \to, %tprel_lo(hal_parked_floats)
    .option pop
    add \to, \to, \tls
.endm

/* For debuggers and backtraces. Column 0 holds the pc, since ra has a value of its own. */
.macro describe_frame
    .cfi_signal_frame
    .cfi_return_column 0
    .cfi_def_cfa sp, FRAME
    .cfi_offset 0, EPC - FRAME
    .cfi_offset tp, TP - FRAME
    .set at, -FRAME
    .irp name, ra, t0, t1, t2, t3, t4, t5, t6, a0, a1, a2, a3, a4, a5, a6, a7
    .cfi_offset \name, at
    .set at, at + HAL_WORD
    .endr
.endm

.macro enter dispatch
    addi sp, sp, -FRAME
    move_integers HAL_STORE
    csrr t0, HAL_CSR(epc)
    HAL_STORE t0, EPC(sp)
    HAL_STORE tp, TP(sp)
    csrr tp, HAL_CSR(scratch)
#ifdef __riscv_flen
    li t0, HAL_STATUS_FPU_DIRTY
    csrrc t0, HAL_CSR(status), t0
#else
    csrr t0, HAL_CSR(status)
#endif
    HAL_STORE t0, STATUS(sp)
    HAL_LOAD a0, %tprel_lo(hal_self)(tp)
    HAL_STORE sp, HAL_HART_HANDLER_FRAME(a0)
    HAL_LOAD t0, HAL_HART_ARGUMENTS(a0)
    HAL_LOAD t1, HAL_HART_ARGUMENTS + 8(a0)
    HAL_STORE t0, ARGUMENTS(sp)
    HAL_STORE t1, ARGUMENTS + HAL_WORD(sp)
    call \dispatch
.endm

/* One section, since the jumps are short. */
    .section .text.hal_trap_vectors, "ax"
    .option push
    .option norvc
    .option norelax
    .balign 64
    .globl hal_trap_vectors
    .type hal_trap_vectors, @function
hal_trap_vectors:
    j any_trap
    .rept EXTERNAL_CAUSE - 1
    j hal_timer_trap            /* and the software interrupt */
    .endr
    .option pop
    .size hal_trap_vectors, . - hal_trap_vectors

    .globl hal_external_trap, hal_timer_trap
    .type hal_external_trap, @function
    .type hal_timer_trap, @function
hal_external_trap:
    .cfi_startproc
    describe_frame
    enter ant__external_interrupt
    j leave
    .cfi_endproc
    .size hal_external_trap, . - hal_external_trap

hal_timer_trap:
    .cfi_startproc
    describe_frame
    enter ant__timer_interrupt
leave:
    HAL_LOAD a0, %tprel_lo(hal_self)(tp)
    call hal_board_acknowledge
    HAL_LOAD a0, %tprel_lo(hal_self)(tp)
    HAL_LOAD a1, EPC(sp)
    HAL_LOAD a2, 0(sp)
    call ant__end_interrupt
    HAL_LOAD a1, %tprel_lo(hal_self)(tp)
    HAL_STORE zero, HAL_HART_HANDLER_FRAME(a1)
    HAL_LOAD tp, TP(sp)
#ifdef __riscv_flen
    li t1, HAL_STATUS_FPU_DIRTY
    csrr t0, HAL_CSR(status)
    and t0, t0, t1
    beqz t0, 1f
    move_floats LOAD_FLOAT, FLOATS, sp
    lw t0, FCSR(sp)
    fscsr t0
1:
#endif
    bnez a0, preempt
    HAL_LOAD t0, ARGUMENTS(sp)
    HAL_LOAD t1, ARGUMENTS + HAL_WORD(sp)
    HAL_STORE t0, HAL_HART_ARGUMENTS(a1)
    HAL_STORE t1, HAL_HART_ARGUMENTS + 8(a1)
#if HAL_WORD == 4
    sw zero, HAL_HART_ARGUMENTS + 4(a1)
    sw zero, HAL_HART_ARGUMENTS + 12(a1)
#endif
return:
    HAL_LOAD t0, STATUS(sp)
    HAL_LOAD t1, EPC(sp)
    csrw HAL_CSR(status), t0
    csrw HAL_CSR(epc), t1
#ifdef __riscv_atomic
    sc.w zero, zero, (sp)       /* drops any reservation. None can be on this word */
#endif
    move_integers HAL_LOAD
    addi sp, sp, FRAME
    TRAP_RETURN

preempt:
#ifdef __riscv_flen
    csrs HAL_CSR(status), t1
    HAL_LOAD t0, STATUS(sp)
    and t1, t0, t1
    beqz t1, 1f
    xor t0, t0, t1
    HAL_STORE t0, STATUS(sp)
    find_parked_floats t0, tp
    move_floats STORE_FLOAT, 0, t0
1:
#endif
    csrsi HAL_CSR(status), HAL_STATUS_INTERRUPTS_ON
    call ant__preempt
    j return
    .cfi_endproc
    .size hal_timer_trap, . - hal_timer_trap

/* An exception, whose stack may be bad; or an interrupt on a core that has no vectored mode. */
.macro reload_temporaries
    HAL_LOAD t0, %tprel_lo(hal_trap_t0)(tp)
    HAL_LOAD t1, %tprel_lo(hal_trap_t1)(tp)
    csrrw tp, HAL_CSR(scratch), tp
.endm

any_trap:
    csrrw tp, HAL_CSR(scratch), tp
    HAL_STORE t0, %tprel_lo(hal_trap_t0)(tp)
    csrr t0, HAL_CSR(cause)
    bgez t0, exception
    andi t0, t0, 8              /* only the external interrupt's cause has this bit */
    beqz t0, 1f
    HAL_LOAD t0, %tprel_lo(hal_trap_t0)(tp)
    csrrw tp, HAL_CSR(scratch), tp
    j hal_external_trap
1:  HAL_LOAD t0, %tprel_lo(hal_trap_t0)(tp)
    csrrw tp, HAL_CSR(scratch), tp
    j hal_timer_trap

exception:
    HAL_STORE t1, %tprel_lo(hal_trap_t1)(tp)
#ifdef __riscv_flen
    addi t0, t0, -ILLEGAL_INSTRUCTION
    bnez t0, fatal
    li t1, HAL_STATUS_FPU_DIRTY
    csrrs t0, HAL_CSR(status), t1
    and t0, t0, t1
    bnez t0, fatal
    HAL_LOAD t0, %tprel_lo(hal_self)(tp)
    HAL_LOAD t0, HAL_HART_HANDLER_FRAME(t0)
    beqz t0, 1f
    move_floats STORE_FLOAT, FLOATS, t0
    fscsr t1, zero
    sw t1, FCSR(t0)
    j 2f
1:  csrr t0, HAL_CSR(scratch)
    find_parked_floats t1, t0
    move_floats LOAD_FLOAT, 0, t1
2:  reload_temporaries
    TRAP_RETURN
#endif
fatal:
    reload_temporaries
    j boot_fatal_trap
