/* kernel.c's relax(), with the same operations in the same order. */
#include <antler/rvv.h>

.macro add_cells address
    vle32.v v4, (\address)
    vfadd.vv v0, v0, v4
.endm

/* a0: to, a1: below, a2: cell, a3: above, a4: count, a5: width; fa0: alpha, fa1: beta */
function jacobi_relax_rvv
    slli a5, a5, 2
1:  vsetvli t0, a4, e32, m4, ta, ma
    vle32.v v0, (a1)
    sub t1, a2, a5
    add_cells t1
    addi t1, a2, -4
    add_cells t1
    addi t1, a2, 4
    add_cells t1
    add t1, a2, a5
    add_cells t1
    add_cells a3
    vle32.v v4, (a2)
    vfmul.vf v4, v4, fa0
    vfmacc.vf v4, fa1, v0
    vse32.v v4, (a0)

    sub a4, a4, t0
    slli t0, t0, 2
    .irp pointer, a0, a1, a2, a3
    add \pointer, \pointer, t0
    .endr
    bnez a4, 1b
    ret
end jacobi_relax_rvv
