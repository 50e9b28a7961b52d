/* newlib's fma() rounds twice, so a core without the instruction would give other results.
 *
 * The product is exact in the next wider type. The sum is rounded there to odd, and after that
 * the last rounding gives what a single one would have. */
#include <math.h>

#include "runtime/libc/libc.h"

#define FUSED(name, narrow, wide)                                                                  \
    REPLACEABLE narrow name(narrow a, narrow b, narrow c) {                                        \
        wide product = (wide)a * b;                                                                \
        union {                                                                                    \
            wide value;                                                                            \
            unsigned char bytes[sizeof(wide)];                                                     \
        } sum = {product + c};                                                                     \
        wide of_c = sum.value - product;                                                           \
        wide lost = (product - (sum.value - of_c)) + (c - of_c); /* NaN unless all is finite */    \
        if (lost < 0 || lost > 0)                                                                  \
            make_odd(sum.bytes, (lost < 0) != (sum.value < 0));                                    \
        return (narrow)sum.value;                                                                  \
    }

/* `bytes` is a little-endian number, not 0. Leaves the odd one of it and a neighbour. */
static void make_odd(unsigned char *bytes, bool below) {
    for (unsigned char *byte = bytes; below && (*byte)-- == 0;)
        byte++;
    bytes[0] |= 1;
}

FUSED(fmaf, float, double)
FUSED(fma, double, long double)
