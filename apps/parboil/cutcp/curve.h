/* The potential of a unit charge against r^2, as a table of cubics: that spares a square root and
 * a division. The exponent and the top bits of r^2 choose the piece, so pieces are narrowest where
 * the curve is steepest. The error is below 2e-10 / r. */
#ifndef APPS_PARBOIL_CUTCP_CURVE_H
#define APPS_PARBOIL_CUTCP_CURVE_H

#include <stddef.h>
#include <stdint.h>

/* 64 pieces for each of 8 octaves. Those from the cut-off on are zero. */
enum { CURVE_SHIFT = 52 - 6, CURVE_PIECES = 8 * 64 };

struct cubic {
    double of_power[4];
};

union double_bits {
    double real;
    uint64_t bits;
};

/* Makes every `step`th piece, from `first` on. */
void cutcp_curve_make(struct cubic *curve, size_t first, size_t step);

/* From r^2 = 1, and below 256. */
static inline double cutcp_curve_at(const struct cubic *curve, double r2) {
    /* curve[(bits >> CURVE_SHIFT) % CURVE_PIECES], with one shift for two */
    uint64_t scaled = (union double_bits){r2}.bits / ((UINT64_C(1) << CURVE_SHIFT) / sizeof *curve);
    const double *c =
        (const double *)((const char *)curve + (scaled & (CURVE_PIECES - 1) * sizeof *curve));
    return __builtin_fma(__builtin_fma(__builtin_fma(c[3], r2, c[2]), r2, c[1]), r2, c[0]);
}

#endif
