/* newlib's fma() rounds twice, so a core without the instruction would give other results. This
 * one adds in 128 bits, and rounds once, to nearest. */
#include <math.h>
#include <stdbool.h>
#include <stdint.h>

#include "runtime/libc/libc.h"

#define ONE (UINT64_C(1) << 52)
#define SIGN (UINT64_C(1) << 63)
#define INFINITE (UINT64_C(0x7ff) << 52)

enum { SPARE = 10 }; /* bits that `high` has below a double's, when its top one is bit 62 */

union real {
    double value;
    uint64_t bits;
};

/* (high + low / 2^64) 2^(exponent - 1023 - 62). The lowest bit is a sticky bit.
 */
struct wide {
    uint64_t high, low;
    int exponent;
};

static inline bool is_ordinary(union real x) {
    return (x.bits & ~SIGN) - 1 < INFINITE - 1;
}

/* Brings the top bit to 62. */
static inline struct wide normalised(struct wide x) {
    if (x.high >> 61 == 1)
        return (struct wide){x.high << 1 | x.low >> 63, x.low << 1, x.exponent - 1};
    if (!x.high)
        x = (struct wide){x.low >> 1, x.low << 63, x.exponent - 63};
    if (x.high >> 62)
        return x;
    int by = __builtin_clzll(x.high) - 1;
    return (struct wide){x.high << by | x.low >> (64 - by), x.low << by, x.exponent - by};
}

static inline struct wide unpacked(union real x) {
    int exponent = (int)((x.bits & ~SIGN) >> 52);
    uint64_t fraction = x.bits & (ONE - 1);
    return exponent ? (struct wide){(fraction | ONE) << SPARE, 0, exponent}
                    : normalised((struct wide){fraction << SPARE, 0, 1});
}

static inline struct wide product_of(struct wide a, struct wide b) {
    uint64_t a0 = (uint32_t)a.high, a1 = a.high >> 32, b0 = (uint32_t)b.high, b1 = b.high >> 32;
    uint64_t least = a0 * b0, middle = a1 * b0 + a0 * b1 + (least >> 32);
    return (struct wide){a1 * b1 + (middle >> 32), middle << 32 | (uint32_t)least,
                         a.exponent + b.exponent - 1023 + 2};
}

/* The same number, with an exponent that is no smaller. */
static inline struct wide lowered(struct wide x, int exponent) {
    int by = exponent - x.exponent;
    if (by >= 64) {
        x = (struct wide){.low = x.high | (x.low != 0)};
        by = by < 128 ? by - 64 : 63;
    }
    if (by)
        x = (struct wide){x.high >> by,
                          .low = x.high << (64 - by) | x.low >> by | (x.low << (64 - by) != 0)};
    x.exponent = exponent;
    return x;
}

/* Rounding to odd lets a later rounding, to fewer bits, give what a single one would have. */
static inline double rounded(struct wide x, uint64_t sign, bool to_odd) {
    x = normalised(x);
    if (x.exponent > 2046)
        return (union real){.bits = sign | INFINITE}.value;
    if (x.exponent < 1)
        x = lowered(x, 1);
    unsigned rest = (x.high & ((1U << SPARE) - 1)) | (x.low != 0);
    uint64_t bits = ((uint64_t)(x.exponent - 1) << 52) + (x.high >> SPARE);
    bits = to_odd ? bits | (rest != 0) : bits + (rest + (bits & 1) > 1U << (SPARE - 1));
    return (union real){.bits = sign | bits}.value;
}

static double fused(union real a, union real b, union real c, bool to_odd) {
    if (!is_ordinary(a) || !is_ordinary(b))
        return a.value * b.value + c.value;
    if (!is_ordinary(c))
        return c.bits & ~SIGN ? c.value : a.value * b.value;

    /* Both are below 2^62, and end in zeros: bits are lost only where little can cancel. */
    struct wide x = product_of(unpacked(a), unpacked(b)), y = unpacked(c);
    y = (struct wide){y.high >> 1, 0, y.exponent + 1};
    if (x.exponent < y.exponent)
        x = lowered(x, y.exponent);
    else
        y = lowered(y, x.exponent);

    uint64_t sign = (a.bits ^ b.bits) & SIGN;
    if (sign == (c.bits & SIGN)) {
        x.low += y.low;
        x.high += y.high + (x.low < y.low);
    } else {
        x.high -= y.high + (x.low < y.low);
        x.low -= y.low;
    }
    if (x.high & SIGN) {
        x = (struct wide){~x.high + !x.low, -x.low, x.exponent};
        sign ^= SIGN;
    }
    return x.high | x.low ? rounded(x, sign, to_odd) : 0;
}

REPLACEABLE double fma(double a, double b, double c) {
    return fused((union real){a}, (union real){b}, (union real){c}, false);
}

REPLACEABLE float fmaf(float a, float b, float c) {
    return (float)fused((union real){a}, (union real){b}, (union real){c}, true);
}
