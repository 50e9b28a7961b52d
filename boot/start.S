/* Reset and trap entry. Every hart starts here with its id in a0 and the device tree in a1.
 *
 * The first to arrive, whichever it is, prepares the chip on the boot stack. The others sleep
 * without touching .bss, which is not yet cleared. Then each looks itself up by id. */
#include "boot/boot.h"
#include "hal/riscv/csr.h"

#if __riscv_xlen == 64
#define LOAD ld
#else
#define LOAD lw
#endif

.macro load_gp
    .option push
    .option norelax
    la gp, __global_pointer$
    .option pop
.endm

/* Falls through for the first hart that tries, and sends every later one to `others`. */
.macro first_to word, others
    la t0, \word
    li t1, 1
    amoswap.w.aq t1, t1, (t0)
    bnez t1, \others
.endm

    .section .text.boot_start, "ax"
    .globl boot_start
boot_start:
    load_gp
    mv s0, a0
    la tp, boot_tls_start       /* the template itself, where hal_self is NULL */
    csrw mscratch, tp
    la t0, trap
    csrw mtvec, t0
    li t0, HAL_MIE_SOFTWARE
    csrw mie, t0
#ifdef __riscv_flen
    li t0, HAL_MSTATUS_FPU_ON
    csrs mstatus, t0
    csrw fcsr, zero
#endif
    first_to lottery, wait
    la sp, boot_stack_top
    call boot_prepare
    j look

wait:
    wfi
look:
    LOAD t0, boot_harts
    beqz t0, wait
    fence r, rw                 /* acquire: the table, and all that it points to */
    LOAD t1, boot_hart_count
1:  LOAD a0, 0(t0)
    LOAD t2, BOOT_HART_ID(a0)
    beq t2, s0, found
    addi t0, t0, BOOT_WORD
    addi t1, t1, -1
    bnez t1, 1b
park:                           /* the device tree has disabled this hart */
    csrw mie, zero
    wfi
    j park

found:
    LOAD sp, BOOT_HART_STACK_TOP(a0)
    LOAD tp, BOOT_HART_TLS(a0)
    csrw mscratch, tp
    li s0, 0                    /* backtraces end here */
    li ra, 0
    tail boot_hart

/* Every trap is fatal. The hart's own sp, gp and tp may be what is broken, so none is trusted. */
    .balign 4
trap:
    load_gp
    csrr tp, mscratch
    first_to trapped, trapped_too
    la sp, boot_stack_top
    mv a0, ra
    tail boot_trap
trapped_too:                    /* spins, for the chip model waits for ever on a hart in `wfi` */
    j trapped_too

    .data
    .balign 4
lottery:
    .word 0
trapped:
    .word 0
