/* Reset and trap entry. Every hart starts here.
 *
 * The first to arrive, whichever it is, has the device tree in a1, if there is one, and prepares
 * the chip on the boot stack. Without atomics, that is the hart with id 0. The others sleep without
 * touching .bss, which is not yet cleared. Then each looks itself up by id.
 *
 * An image in ROM finds anything in RAM. So its boot hart is fixed, and copies the data there. The
 * others read nothing until it has interrupted them. */
#include "boot/boot.h"
#include "hal/riscv/asm.h"
#include "hal/riscv/csr.h"

/* Stock soft cores all have mhartid 0. Their board.mk names an address that tells them apart. */
.macro read_id to
#if defined HAL_ID_ADDRESS
    li \to, HAL_ID_ADDRESS
    lw \to, (\to)
#elif defined HAL_SUPERVISOR
    mv \to, a0
#else
    csrr \to, mhartid
#endif
.endm

/* Falls through for exactly one hart, and sends all the rest to `others`. `word` starts as 0. */
.macro elect word, others
    la t0, \word
#ifdef __riscv_atomic
    li t1, 1
    amoswap.w.aq t1, t1, (t0)
    bnez t1, \others
#else
    /* Fischer's algorithm: each hart that finds the word free writes its id + 1, and waits for any
     * other such hart to do the same. The last writer wins. */
    read_id t2
    addi t2, t2, 1
    lw t1, (t0)
    bnez t1, \others
    sw t2, (t0)
    fence
    li t1, 2000
1:  addi t1, t1, -1
    bnez t1, 1b
    lw t1, (t0)
    bne t1, t2, \others
#endif
.endm

    .section .text.boot_start, "ax"
    .globl boot_start
    .type boot_start, @function
boot_start:
    .cfi_startproc
    .cfi_undefined ra            /* backtraces end here */
    load_gp
    read_id s0
    la tp, boot_tls_start       /* the TLS template, in which hal_self is NULL */
    csrw HAL_CSR(scratch), tp
    la t0, boot_fatal_trap
    csrw HAL_CSR(tvec), t0
    li t0, HAL_IE_SOFTWARE
    csrw HAL_CSR(ie), t0
#ifdef __riscv_flen
    li t0, HAL_STATUS_FPU_ON
    csrs HAL_CSR(status), t0
    csrw fcsr, zero
#endif
#ifdef HAL_BOOT_HART
    li t0, HAL_BOOT_HART
    beq s0, t0, copy_data
1:  wfi
    csrr t0, HAL_CSR(ip)
    andi t0, t0, HAL_IE_SOFTWARE
    beqz t0, 1b
    j find_self
copy_data:
    la t0, boot_data_load
    mv t1, tp
    la t2, boot_bss_start
1:  HAL_LOAD t3, (t0)
    HAL_STORE t3, (t1)
    addi t0, t0, HAL_WORD
    addi t1, t1, HAL_WORD
    bltu t1, t2, 1b
#elif defined __riscv_atomic
    elect boot_hart_chosen, find_self
#else
    bnez s0, wait               /* wait first: an incoherent cache would keep a stale 0 */
#endif
    la sp, boot_stack_top
    mv a0, s0
    call boot_prepare
    j find_self

wait:
    wfi
find_self:
    HAL_LOAD t0, boot_harts
    beqz t0, wait
    fence r, rw                 /* acquire: the table, and all that it points to */
    HAL_LOAD t1, boot_hart_count
1:  HAL_LOAD a0, 0(t0)
    HAL_LOAD t2, BOOT_HART_ID(a0)
    beq t2, s0, found
    addi t0, t0, HAL_WORD
    addi t1, t1, -1
    bnez t1, 1b
park:                           /* the device tree has disabled this hart */
    csrw HAL_CSR(ie), zero
    wfi
    j park

found:
    HAL_LOAD sp, BOOT_HART_STACK_TOP(a0)
    HAL_LOAD tp, BOOT_HART_TLS(a0)
    csrw HAL_CSR(scratch), tp
    call boot_hart
    .cfi_endproc
    .size boot_start, . - boot_start

/* The hart's own sp, gp and tp may be what is broken, so none is trusted. What it saves is a struct
 * hal_trace, which a debugger can unwind through: column 0 holds the pc. */
    .balign 4
    .globl boot_fatal_trap
    .type boot_fatal_trap, @function
boot_fatal_trap:
    .cfi_startproc
    .cfi_signal_frame
    .cfi_return_column 0
    .cfi_offset 0, 0
    .cfi_offset ra, HAL_WORD
    .cfi_offset sp, 2 * HAL_WORD
    .cfi_offset s0, 3 * HAL_WORD
    load_gp
    csrr tp, HAL_CSR(scratch)
    elect trap_hart_chosen, other_traps
    mv a1, sp
    la sp, boot_stack_top - 4 * HAL_WORD
    csrr a0, HAL_CSR(epc)
    HAL_STORE a0, 0(sp)
    HAL_STORE ra, HAL_WORD(sp)
    HAL_STORE a1, 2 * HAL_WORD(sp)
    HAL_STORE s0, 3 * HAL_WORD(sp)
    mv a0, sp
    call boot_trap
other_traps:                    /* spins: the chip model would wait for ever on a hart in `wfi` */
    j other_traps
    .cfi_endproc
    .size boot_fatal_trap, . - boot_fatal_trap

    .data
    .balign 4
boot_hart_chosen:
    .word 0
trap_hart_chosen:
    .word 0
