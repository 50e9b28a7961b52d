/* force.c's kernel with a target in each element, so that each sum keeps its order.
 *
 * By axis, v1 to v3 hold the places, v4 to v6 the accelerations, and v7 to v9 the gaps. */
#include <antler/rvv.h>

/* Of struct nbody_body, and of an acceleration. force.c checks them. */
#define MASS 0
#define AT 4
#define BODY 28
#define ACCELERATION 12

/* Three floats of each record, from `offset` on, to or from three registers. */
.macro by_axis access, x, y, z, records, offset, stride
    li t2, \stride
    addi t1, \records, \offset
    .irp register, \x, \y, \z
    \access \register, (t1), t2
    addi t1, t1, 4
    .endr
.endm

.macro gap axis, to, place
    flw ft0, AT + 4 * \axis(t1)
    vfrsub.vf \to, \place, ft0
    vfmacc.vv v10, \to, \to
.endm

/* a0: targets, a1: accelerations, a2: their count, a3: sources, a4: their end; fa0: softening^2.
 * There is at least one source. */
function nbody_forces_rvv
    beqz a2, 3f
1:  vsetvli t0, a2, e32, m1, ta, ma
    vfmv.v.f v0, fa0
    by_axis vlse32.v, v1, v2, v3, a0, AT, BODY
    by_axis vlse32.v, v4, v5, v6, a1, 0, ACCELERATION

    mv t1, a3
2:  vmv.v.v v10, v0
    gap 0, v7, v1
    gap 1, v8, v2
    gap 2, v9, v3
    vfsqrt.v v11, v10
    vfmul.vv v10, v10, v11
    flw ft0, MASS(t1)
    vfrdiv.vf v10, v10, ft0
    vfmacc.vv v4, v10, v7
    vfmacc.vv v5, v10, v8
    vfmacc.vv v6, v10, v9
    addi t1, t1, BODY
    bne t1, a4, 2b

    by_axis vsse32.v, v4, v5, v6, a1, 0, ACCELERATION
    mul t2, t2, t0
    add a1, a1, t2
    li t2, BODY
    mul t2, t2, t0
    add a0, a0, t2
    sub a2, a2, t0
    bnez a2, 1b
3:  ret
end nbody_forces_rvv
