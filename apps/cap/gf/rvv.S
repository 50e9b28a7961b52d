/* The filter on a group of vector registers. The four or eight pixels that the mask's symmetry gives
 * one weight are added in 16 bits, and their sum is weighed once, in 32. */
#include <antler/rvv.h>

#define IN a0
#define STRIDE a1
#define OUT a2
#define LEFT a3
#define WEIGHTS a4
#define RADIUS a5
#define DIVISOR a6
#define STEP a7

#define WEIGHT t0
#define FAR t1                  /* a distance in columns, */
#define FAR_ROWS t2             /* and the same in rows, as bytes */
#define NEAR t3
#define NEAR_ROWS t4
#define SUMS v24

/* The two pixels that are t5 bytes before and after the centre. */
.macro pair sum
    add t6, IN, t5
    vle8.v v0, (t6)
    sub t6, IN, t5
    vle8.v v2, (t6)
    vwaddu.vv \sum, v0, v2
.endm

/* Both pairs that are so many rows and columns away. */
.macro corners first, second, rows, columns
    add t5, \rows, \columns
    pair \first
    sub t5, \rows, \columns
    pair \second
.endm

.macro bytes
    vsetvli zero, zero, e8, m2, ta, ma
.endm

.macro halves
    vsetvli zero, zero, e16, m4, ta, ma
.endm

.macro weigh sum
    lh t5, (WEIGHT)
    addi WEIGHT, WEIGHT, 2
    vwmaccu.vx SUMS, t5, \sum
.endm

function gf_row_rvv
next_pixels:
    vsetvli STEP, LEFT, e32, m8, ta, ma
    lw t5, 0(DIVISOR)
    vmv.v.x SUMS, t5
    mv WEIGHT, WEIGHTS
    halves
    vle8.v v0, (IN)
    vzext.vf2 v8, v0
    weigh v8
    li FAR, 0
    li FAR_ROWS, 0
    beqz RADIUS, divide

next_square:                    /* of pixels around the centre: its corners, */
    addi FAR, FAR, 1
    add FAR_ROWS, FAR_ROWS, STRIDE
    bytes
    corners v8, v12, FAR_ROWS, FAR
    mv t5, FAR_ROWS             /* the middles of its sides, */
    pair v16
    mv t5, FAR
    pair v20
    halves
    vadd.vv v8, v8, v12
    weigh v8
    vadd.vv v16, v16, v20
    weigh v16

    li NEAR, 1                  /* and all between */
    mv NEAR_ROWS, STRIDE
    beq NEAR, FAR, 2f
1:  bytes
    corners v8, v12, FAR_ROWS, NEAR
    corners v16, v20, NEAR_ROWS, FAR
    halves
    vadd.vv v8, v8, v12
    vadd.vv v16, v16, v20
    vadd.vv v8, v8, v16
    weigh v8
    addi NEAR, NEAR, 1
    add NEAR_ROWS, NEAR_ROWS, STRIDE
    bne NEAR, FAR, 1b
2:  bne FAR, RADIUS, next_square

divide:
    lw t5, 4(DIVISOR)
    lw t6, 8(DIVISOR)
    vsetvli zero, zero, e32, m8, ta, ma
    vmulhu.vx SUMS, SUMS, t5
    halves
    vnsrl.wx v8, SUMS, t6
    bytes
    vnsrl.wi v0, v8, 0
    vse8.v v0, (OUT)
    add IN, IN, STEP
    add OUT, OUT, STEP
    sub LEFT, LEFT, STEP
    bnez LEFT, next_pixels
    ret
end gf_row_rvv
