/* Half precision, for vload_half() and vstore_half(). GCC 12's libgcc lacks these functions. */
#include <math.h>

#include "runtime/opencl/opencl.h"

/* LLVM passes a half in the low bits of a float. */
union half {
    uint32_t bits;
    float passed;
};

enum { SIGN = 0x8000, INFINITE = 0x7c00, QUIET = 0x200, FRACTION_BITS = 10, LEAST_EXPONENT = -14 };

float __extendhfsf2(float passed) {
    uint32_t bits = (union half){.passed = passed}.bits;
    int field = (int)(bits & INFINITE) >> FRACTION_BITS;
    uint32_t fraction = bits % (1 << FRACTION_BITS);
    float size = (bits & INFINITE) == INFINITE ? (fraction ? NAN : INFINITY)
                 : field
                     ? (float)((fraction | 1 << FRACTION_BITS) * (1ULL << (field - 1))) * 0x1p-24F
                     : (float)fraction * 0x1p-24F;
    return bits & SIGN ? -size : size;
}

float __truncdfhf2(double value) {
    double size = fabs(value);
    uint32_t bits = isnan(value) ? INFINITE | QUIET : INFINITE;
    if (size < 0x1p16) {
        int exponent = size < 0x1p-14 ? LEAST_EXPONENT : ilogb(size);
        /* The leading 1, and any carry from rounding, add to the exponent's field. */
        bits = ((uint32_t)(exponent - LEAST_EXPONENT) << FRACTION_BITS) +
               (uint32_t)rint(ldexp(size, FRACTION_BITS - exponent));
    }
    return (union half){0xffff0000 | (signbit(value) ? SIGN : 0) | bits}.passed;
}

float __truncsfhf2(float value) {
    return __truncdfhf2(value);
}
