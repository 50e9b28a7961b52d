#include "apps/parboil/cutcp/curve.h"

#include <math.h>

#include "apps/parboil/cutcp/cutcp.h"

enum { NODES = 4 };

static double start_of(uint64_t piece) {
    return (union double_bits){.bits = piece << CURVE_SHIFT}.real;
}

/* Interpolates at Chebyshev's nodes, by Newton's divided differences. */
static struct cubic fit(double start, double end) {
    static const double nodes[NODES] = {0.03806, 0.30866, 0.69134, 0.96194};
    struct cubic cubic = {0};
    if (start >= CUTCP_CUTOFF_SQUARED)
        return cubic;

    double r2[NODES];
    double differences[NODES];
    for (int i = 0; i < NODES; i++) {
        r2[i] = start + nodes[i] * (end - start);
        double s = 1 - r2[i] / CUTCP_CUTOFF_SQUARED;
        differences[i] = s * s / sqrt(r2[i]);
    }
    for (int order = 1; order < NODES; order++)
        for (int i = NODES - 1; i >= order; i--)
            differences[i] = (differences[i] - differences[i - 1]) / (r2[i] - r2[i - order]);

    /* Horner's rule, on polynomials. */
    double *c = cubic.of_power;
    for (int i = NODES - 1; i >= 0; i--)
        for (int power = NODES - 1; power >= 0; power--)
            c[power] = (power ? c[power - 1] : differences[i]) - r2[i] * c[power];
    return cubic;
}

void cutcp_curve_make(struct cubic *curve, size_t first, size_t step) {
    uint64_t one = (union double_bits){1.0}.bits >> CURVE_SHIFT;
    for (uint64_t piece = one + first; piece < one + CURVE_PIECES; piece += step)
        curve[piece % CURVE_PIECES] = fit(start_of(piece), start_of(piece + 1));
}
