/* FAST on a group of vector registers. Each point of the ring gives a mask, in v1 to v16, and the
 * search for an arc is logic on those. As in kernel.c, a vote says whether to look for a darker arc
 * or a brighter one, unless the arc is so short that both must be tried. */
#include <antler/rvv.h>

#define IN a0
#define STRIDE a1
#define OUT a2
#define LEFT a3
#define THRESHOLD a4
#define ARC a5
#define STEP a6
#define AGAIN a7

#define DARKER v0
#define FOUND v17
#define CENTRE v20
#define LIMIT v24
#define PIXELS v28

.macro above mask, row, x, limit
    addi t6, \row, \x
    vle8.v PIXELS, (t6)
    vmsgtu.vv \mask, PIXELS, \limit
.endm

.macro test mask, row, x
    above \mask, \row, \x, LIMIT
    vmxor.mm \mask, \mask, DARKER
.endm

/* Ands each register of a list, but for the last four, with the one `by` places later. */
.macro and_each by, a, b, c, d, e, rest:vararg
    .if \by == 1
    vmand.mm v\a, v\a, v\b
    .elseif \by == 2
    vmand.mm v\a, v\a, v\c
    .else
    vmand.mm v\a, v\a, v\e
    .endif
    .ifnb \rest
    and_each \by, \b, \c, \d, \e, \rest
    .endif
.endm

/* Each mask says that a run starts at its point. This makes the runs longer by 1, 2 or 4. */
.macro lengthen by
    vmmv.m v28, v1
    .if \by > 1
    vmmv.m v29, v2
    .endif
    .if \by > 2
    vmmv.m v30, v3
    vmmv.m v31, v4
    .endif
    and_each \by, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 28, 29, 30, 31
.endm

function fast_row_rvv
next_pixels:
    vsetvli STEP, LEFT, e8, m4, ta, mu
    sub t2, IN, STRIDE          /* t0 to t5: the three rows above, and the three below */
    sub t1, t2, STRIDE
    sub t0, t1, STRIDE
    add t3, IN, STRIDE
    add t4, t3, STRIDE
    add t5, t4, STRIDE
    vle8.v CENTRE, (IN)
    vmclr.m FOUND
    vmsgtu.vx DARKER, CENTRE, THRESHOLD /* elsewhere, nothing can be dark enough */
    sltiu AGAIN, ARC, 12
    bnez AGAIN, look

    above v1, t0, 0, CENTRE
    above v2, IN, 3, CENTRE
    above v3, t5, 0, CENTRE
    vmor.mm v4, v1, v2
    vmand.mm v1, v1, v2
    vmand.mm v3, v3, v4
    vmor.mm v1, v1, v3
    vmandn.mm DARKER, DARKER, v1

look:                           /* a darker pixel is one that is not above its limit */
    vsaddu.vx LIMIT, CENTRE, THRESHOLD
    not t6, THRESHOLD
    vadd.vx LIMIT, CENTRE, t6, v0.t
    test v1, t0, 0
    test v2, t0, 1
    test v3, t1, 2
    test v4, t2, 3
    test v5, IN, 3
    test v6, t3, 3
    test v7, t4, 2
    test v8, t5, 1
    test v9, t5, 0
    test v10, t5, -1
    test v11, t4, -2
    test v12, t3, -3
    test v13, IN, -3
    test v14, t2, -3
    test v15, t1, -2
    test v16, t0, -1

    lengthen 1
    lengthen 2
    addi t6, ARC, -8
1:  lengthen 4                  /* to 8, and on while that much is lacking */
    addi t6, t6, -4
    bgez t6, 1b
    andi t6, ARC, 2
    beqz t6, 3f
    lengthen 2
3:  andi t6, ARC, 1
    beqz t6, 4f
    lengthen 1
4:  .irp n, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16
    vmor.mm FOUND, FOUND, v\n
    .endr

    beqz AGAIN, 5f
    li AGAIN, 0
    vmclr.m DARKER
    j look

5:  vmmv.m v0, FOUND
    vmv.v.i PIXELS, 0
    vmerge.vim PIXELS, PIXELS, -1, v0
    vse8.v PIXELS, (OUT)
    add IN, IN, STEP
    add OUT, OUT, STEP
    sub LEFT, LEFT, STEP
    bnez LEFT, next_pixels
    ret
end fast_row_rvv
