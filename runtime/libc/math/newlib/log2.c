/* log2(), exact for powers of two. newlib's gives 29.000000000000004 for 2^29. */
#include <math.h>

#include "runtime/libc/libc.h"

static double binary_log(double x) {
    int exponent = 0;
    double fraction = frexp(x, &exponent);
    /* Around 1, so that nothing cancels when x is. */
    if (fraction < M_SQRT1_2) {
        fraction *= 2;
        exponent--;
    }
    return exponent + log(fraction) * M_LOG2E;
}

REPLACEABLE double log2(double x) __attribute__((alias("binary_log")));

REPLACEABLE float log2f(float x) {
    return (float)binary_log(x);
}
