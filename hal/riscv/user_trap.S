/* Entering and leaving user mode; see user.h. mscratch points to the hart's own TLS.
 *
 * The FPU is clean while its registers equal those in the frame. So a trap saves them only if the
 * program has written one, and reloads them only if the kernel or a thread switch has. */
#include "hal/riscv/asm.h"
#include "hal/riscv/csr.h"
#include "hal/riscv/user.h"

#define X(n) (8 * (n))

/* All but sp and tp. */
.macro move_integers instruction
    .irp n, 1,3,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
    \instruction x\n, X(\n)(sp)
    .endr
.endm

.macro move_floats instruction
    .irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
    \instruction f\n, HAL_USER_FLOATS + X(\n)(sp)
    .endr
.endm

.macro skip_if_clean label
    li t1, HAL_STATUS_FPU_ON    /* the bit by which dirty differs from clean */
    csrr t0, mstatus
    and t0, t0, t1
    beqz t0, \label
.endm

function hal_user_enter
    .cfi_undefined ra
    mv sp, a0
    sd tp, HAL_USER_KERNEL_TP(sp)
    li t0, HAL_STATUS_FPU_DIRTY
    csrs mstatus, t0
    tail resume
end hal_user_enter

    .section .text.hal_user_trap, "ax"
    .balign 4
function hal_user_trap
    .cfi_undefined ra
    csrrw tp, mscratch, tp
    sd sp, %tprel_lo(hal_user_sp)(tp)
    ld sp, %tprel_lo(hal_user_running)(tp)
    beqz sp, in_kernel
    move_integers sd
    sd zero, %tprel_lo(hal_user_running)(tp)
    ld t0, %tprel_lo(hal_user_sp)(tp)
    csrrw t1, mscratch, tp
    csrr t2, mepc
    sd t0, X(2)(sp)
    sd t1, X(4)(sp)
    sd t2, X(0)(sp)
    ld tp, HAL_USER_KERNEL_TP(sp)
    load_gp

    skip_if_clean 1f
    move_floats fsd
    frcsr t0
    sd t0, HAL_USER_FCSR(sp)
    csrc mstatus, t1
1:  mv a0, sp
    csrr a1, mcause
    csrr a2, mtval
    call ant__user_trap

resume:
    skip_if_clean 1f
    move_floats fld
    ld t0, HAL_USER_FCSR(sp)
    fscsr t0
    csrc mstatus, t1
1:  csrr t0, mscratch
    .option push
    .option norelax             /* or the linker would put tp in place of t0 */
    sd sp, %tprel_lo(hal_user_running)(t0)
    .option pop
    ld t0, X(0)(sp)
    csrw mepc, t0
    move_integers ld
    ld tp, X(4)(sp)
    ld sp, X(2)(sp)
    mret

in_kernel:
    ld sp, %tprel_lo(hal_user_sp)(tp)
    csrrw tp, mscratch, tp
    j boot_fatal_trap
end hal_user_trap
