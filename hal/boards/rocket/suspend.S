/* Saves a hart's registers on its stack, and restores them after a reset: see migrate.h. */
#include "hal/riscv/asm.h"
#include "hal/riscv/csr.h"

#define CORES 4
#define FRAME (36 * 8)

/* pmpcfg0 locks the addresses, so it comes after them. */
.macro each_register integer, float, csr
    .set at, 0
    .irp name, ra, gp, tp, s0, s1, s2, s3, s4, s5, s6, s7, s8, s9, s10, s11
    \integer \name, at(sp)
    .set at, at + 8
    .endr
    .irp name, fs0, fs1, fs2, fs3, fs4, fs5, fs6, fs7, fs8, fs9, fs10, fs11
    \float \name, at(sp)
    .set at, at + 8
    .endr
    .irp name, fcsr, mscratch, mtvec, pmpaddr0, pmpaddr1, pmpaddr2, pmpaddr3, pmpcfg0
    \csr \name, at(sp)
    .set at, at + 8
    .endr
.endm

.macro save_csr name, place
    csrr t0, \name
    sd t0, \place
.endm

.macro load_csr name, place
    ld t0, \place
    csrw \name, t0
.endm

/* The address of this hart's saved stack pointer, without gp. */
.macro find_slot to
    .option push
    .option norelax
    la \to, stack_pointers
    .option pop
    csrr t0, mhartid
    slli t0, t0, 3
    add \to, \to, t0
.endm

/* One section, since only the host refers to the second function. */
function hal_rocket_suspend
    addi sp, sp, -FRAME
    each_register sd, fsd, save_csr
    find_slot t1
    sd sp, (t1)
    jr a0

    .globl hal_rocket_resume
hal_rocket_resume:
    find_slot t1
    ld sp, (t1)
    beqz sp, spare
    li t0, HAL_STATUS_FPU_ON
    csrs mstatus, t0
    each_register ld, fld, load_csr
    addi sp, sp, FRAME
    ret
spare:                          /* a core beyond HARTS */
    csrw mie, zero
    wfi
    j spare
end hal_rocket_suspend

    .bss
    .balign 8
stack_pointers:
    .zero CORES * 8
