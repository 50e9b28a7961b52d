/* score_tile() for four points and as many centres as a group of registers holds. Each column of
 * the centres takes a strided load, which the four points share. */
#include <antler/rvv.h>

#define SCORES a0
#define FIRSTS a1
#define POINTS a2
#define COLUMN a3
#define COUNT a4
#define DIMS a5
#define ROW_SIZE a6

/* t0 to t3 walk along the points, and v8, v12, v16 and v20 are their scores. */
.macro subtract scores, point, offset
    fld ft0, \offset(\point)
    vfnmsac.vf \scores, ft0, v4
.endm

.macro columns count
    .set offset, 0
    .rept \count
    vlse64.v v4, (COLUMN), ROW_SIZE
    addi COLUMN, COLUMN, 8
    subtract v8, t0, offset
    subtract v12, t1, offset
    subtract v16, t2, offset
    subtract v20, t3, offset
    .set offset, offset + 8
    .endr
    .irp point, t0, t1, t2, t3
    addi \point, \point, offset
    .endr
.endm

.macro deliver p, scores
    vmfle.vf v0, \scores, fa\p
    vfirst.m t0, v0
    sd t0, 8 * \p(FIRSTS)
    bltz t0, 1f
    vse64.v \scores, (SCORES)
1:  add SCORES, SCORES, t1
.endm

function km_score_rvv
    vsetvli zero, COUNT, e64, m4, ta, ma
    .irp p, 0, 1, 2, 3
    ld t\p, 8 * \p(POINTS)
    .endr
    slli t4, DIMS, 3
    addi ROW_SIZE, t4, 8
    add t4, COLUMN, t4          /* the end of the first centre, where its half norm is */
    vlse64.v v8, (t4), ROW_SIZE
    vmv.v.v v12, v8
    vmv.v.v v16, v8
    vmv.v.v v20, v8

    addi t5, t4, -3 * 8
    bgeu COLUMN, t5, 2f
1:  columns 4
    bltu COLUMN, t5, 1b
2:  beq COLUMN, t4, 3f
    columns 1
    j 2b

3:  slli t1, COUNT, 3
    deliver 0, v8
    deliver 1, v12
    deliver 2, v16
    deliver 3, v20
    ret
end km_score_rvv
