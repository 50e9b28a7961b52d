/* The C library's fma() for cores without one, against the host's. */
#include <math.h>
#include <string.h>

#include "tests/check.h"

#define RUNTIME_LIBC_LIBC_H
#define REPLACEABLE static
#define fma our_fma
#define fmaf our_fmaf
#include "runtime/libc/math/newlib/fma.c" /* NOLINT(bugprone-suspicious-include) */
#undef fma
#undef fmaf

/* Often with few bits, so that sums land on ties. */
static double draw(uint64_t *state, int range) {
    static const double special[] = {0, INFINITY, NAN, 0x1p-1074, 0x1.fffffffffffffp1023};
    double size = 1 + ldexp(random_below(state, 8), -(int)random_below(state, 53));
    if (random_below(state, 2))
        size +=
            ldexp(random_below(state, 1U << 31), -31) + ldexp(random_below(state, 1 << 21), -52);
    size = ldexp(size, (int)random_below(state, 2 * range) - range);
    size = random_below(state, 50) ? size : special[random_below(state, 5)];
    return random_below(state, 2) ? size : -size;
}

static bool same(double a, double b) {
    return isnan(a) ? isnan(b) : a == b && !signbit(a) == !signbit(b);
}

CASE(both_round_once) {
    static const int ranges[] = {3, 70, 140, 550, 1100};
    uint64_t state = 1;
    for (int i = 0; i < 1000000; i++) {
        int range = ranges[i % 5];
        double a = draw(&state, range), b = draw(&state, range);
        double c = i % 3 ? draw(&state, 2 * range) : -a * b * (1 + 0x1p-52 * (i % 2));
        CHECK(same(our_fma(a, b, c), fma(a, b, c)));
        float x = (float)a, y = (float)b, z = (float)c;
        CHECK(same(our_fmaf(x, y, z), fmaf(x, y, z)));
    }
}
