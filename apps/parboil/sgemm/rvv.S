/* A tile of 7 rows, each a group of 4 registers. The eighth group holds a column of the panel. */
#include <antler/rvv.h>

#include "apps/parboil/sgemm/tile.h"

#define A_ROW (4 * SGEMM_SLICE)
#define EACH_ROW .irp row, 0, 4, 8, 12, 16, 20, 24

function sgemm_multiply_rvv     /* a0: sums, a1: a, a2: panel, a3: depth, a4: resume */
    vsetvli t0, zero, e32, m4, ta, ma
    slli t0, t0, 2              /* the bytes of a row */
    addi a1, a1, 3 * A_ROW      /* from the middle row, an offset reaches all the others */
    slli a3, a3, 2
    add a3, a3, a1
    bnez a4, 1f
    EACH_ROW
    vmv.v.i v\row, 0
    .endr
    j 2f

1:  mv t1, a0
    EACH_ROW
    vle32.v v\row, (t1)
    add t1, t1, t0
    .endr

2:  vle32.v v28, (a2)
    EACH_ROW
    flw ft0, (\row / 4 - 3) * A_ROW(a1)
    vfmacc.vf v\row, ft0, v28
    .endr
    addi a1, a1, 4
    add a2, a2, t0
    bne a1, a3, 2b

    EACH_ROW
    vse32.v v\row, (a0)
    add a0, a0, t0
    .endr
    ret
end sgemm_multiply_rvv

/* a0: c, a1: sums, a2: the bytes between rows of c; fa0: alpha, fa1: beta */
function sgemm_blend_rvv
    vsetvli t0, zero, e32, m4, ta, ma
    slli t0, t0, 2
    EACH_ROW
    vle32.v v0, (a0)
    vle32.v v4, (a1)
    vfmul.vf v0, v0, fa1
    vfmacc.vf v0, fa0, v4
    vse32.v v0, (a0)
    add a0, a0, a2
    add a1, a1, t0
    .endr
    ret
end sgemm_blend_rvv
