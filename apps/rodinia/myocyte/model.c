/* The model's equations, arranged for speed; check.c has them as they were published.
 *
 * Each of their exponentials is a constant times a whole power of exp(-V/1000). So one short series
 * and a multiplication for each power replace some twenty calls of exp().
 *
 * The choice of steps magnifies any difference in rounding. To be the same on every board, this
 * uses no function of the C library, whose results differ from board to board. */
#include "apps/rodinia/myocyte/myocyte.h"

#define EXP __builtin_exp /* of constants only, which the compiler works out */

/* To 11 digits, if x is within 0.1 of 0. */
static inline double small_exp(double x) {
    double tail = 1.0 / 24 + x * (1.0 / 120 + x * (1.0 / 720 + x * (1.0 / 5040)));
    return 1 + x * (1 + x * (0.5 + x * (1.0 / 6 + x * tail)));
}

/* To 9 places. With x = 2^n r and r near 1, ln r = 2 artanh((r - 1)/(r + 1)). */
static inline double logarithm(double x) {
    const uint64_t root_of_half = 0x3fe6a09e667f3bcdU;
    union {
        double real;
        uint64_t bits;
    } r = {x};
    int32_t n = (int32_t)((int64_t)(r.bits - root_of_half) >> 52);
    r.bits -= (uint64_t)n << 52;
    double t = (r.real - 1) / (r.real + 1);
    double s = t * t;
    return n * 0.6931471805599453 +
           t * (2 + s * (2.0 / 3 + s * (2.0 / 5 + s * (2.0 / 7 + s * (2.0 / 9)))));
}

struct ratio {
    double over, under;
};

/* x / (1 - exp(-k x)), given that denominator. It has a limit where both are 0. */
static inline struct ratio ramp(double x, double k, double under) {
    if (__builtin_expect(__builtin_fabs(x) < 1e-2, 0))
        return (struct ratio){1 / k + x / 2, 1};
    return (struct ratio){x, under};
}

/* opening (1 - y) - closing y, with one division. */
static inline double gate(double y, struct ratio opening, struct ratio closing) {
    double opens = opening.over * closing.under;
    double closes = closing.over * opening.under;
    return (opens - (opens + closes) * y) / (opening.under * closing.under);
}

void myocyte_slopes(const struct myocyte_cell *cell, double stimulus, const double *restrict y,
                    double *restrict slopes) {
    double v = y[MYO_V];

    /* eN is exp(-N V / 1000). */
    double e1 = small_exp(v * -0.001), e2 = e1 * e1, e4 = e2 * e2, e8 = e4 * e4, e10 = e8 * e2;
    double e16 = e8 * e8, e17 = e16 * e1, e20 = e10 * e10, e40 = e20 * e20, e50 = e40 * e10;
    double e56 = e40 * e16, e57 = e56 * e1, e60 = e40 * e20, e72 = e56 * e16, e82 = e72 * e10;
    double e100 = e50 * e50, e150 = e100 * e50, e200 = e100 * e100, e250 = e200 * e50;

    slopes[MYO_M] = gate(y[MYO_M], ramp(v + 47, 0.1, 1 - EXP(-0.1 * 47) * e100),
                         (struct ratio){40 * EXP(-0.056 * 72) * e56, 1});
    slopes[MYO_H] = gate(y[MYO_H], (struct ratio){0.126 * EXP(-0.25 * 77) * e250, 1},
                         (struct ratio){1.7 * EXP(0.082 * 22.5), EXP(0.082 * 22.5) + e82});
    slopes[MYO_J] =
        gate(y[MYO_J], (struct ratio){0.055 * EXP(-0.05 * 78) * e250, EXP(0.2 * 78) + e200},
             (struct ratio){0.3 * EXP(0.1 * 32), EXP(0.1 * 32) + e100});
    slopes[MYO_D] =
        gate(y[MYO_D], (struct ratio){0.095 * EXP(-0.062 * 5) * e10, EXP(-0.072 * 5) + e72},
             (struct ratio){0.07 * EXP(-0.017 * 44) * e17 * e50, EXP(0.05 * 44) + e50});
    slopes[MYO_F] =
        gate(y[MYO_F], (struct ratio){0.012 * EXP(-0.008 * 28) * e8 * e150, EXP(0.15 * 28) + e150},
             (struct ratio){0.0065 * EXP(0.18 * 30) * e20, EXP(0.2 * 30) + e200});
    slopes[MYO_X1] = gate(
        y[MYO_X1], (struct ratio){0.0005 * EXP(0.083 * 50), (EXP(0.057 * 50) + e57) * e16 * e10},
        (struct ratio){0.0013 * EXP(-0.02 * 20) * e60, EXP(0.04 * 20) + e40});

    double m = y[MYO_M];
    double sodium = (4 * m * m * m * y[MYO_H] * y[MYO_J] + 0.003) * (v - 50);
    double reversal = -82.3 - 13.0287 * logarithm(y[MYO_CA] * 1e-6);
    double slow = cell->slow * 0.09 * y[MYO_D] * y[MYO_F] * (v - reversal);
    struct ratio leak = ramp(v + 23, 0.04, 1 - EXP(-0.04 * 23) * e40);
    double under = EXP(0.04 * 53) + e40;
    double over = 0.35 * 4 * EXP(-0.04 * 53) * (EXP(0.04 * 85) - e40) * e40;
    double k1 = (over * leak.under + 0.35 * 0.2 * leak.over * under) / (under * leak.under);
    double x1 = 0.8 * EXP(-0.04 * 35) * (EXP(0.04 * 77) - e40) * y[MYO_X1];

    slopes[MYO_CA] = 0.07 * (0.1 - y[MYO_CA]) - 0.1 * slow;
    slopes[MYO_V] = stimulus - cell->sodium * sodium - slow - cell->k1 * k1 - cell->x1 * x1;
}
