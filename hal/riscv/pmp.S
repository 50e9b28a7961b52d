/* See pmp.h. A core without PMP traps or reads back zeros, and a coarse one rounds the addresses. */
#include "hal/riscv/asm.h"

#define TOP_OF_RANGE (0x08 << 8)
#define LOCKED (0x80 << 8)

function hal_pmp_guard_hart
    srli a2, a0, 2
    srli a1, a1, 2
    li a0, 0
    la a3, 1f
    csrrw a4, mtvec, a3
    csrw pmpaddr0, a2
    csrw pmpaddr1, a1
    li a5, TOP_OF_RANGE
    csrs pmpcfg0, a5
    csrr a3, pmpaddr0
    bne a3, a2, 1f
    csrr a3, pmpaddr1
    bne a3, a1, 1f
    li a5, LOCKED
    csrs pmpcfg0, a5
    li a0, 1
    .balign 4
1:  csrw mtvec, a4
    ret
end hal_pmp_guard_hart
