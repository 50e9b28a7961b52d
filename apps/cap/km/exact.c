#include "apps/cap/km/exact.h"

#include <math.h>
#include <stdint.h>

enum { FRACTION_BITS = 52 };

static void widen(struct exact_span *span, struct exact_span other) {
    if (other.lowest > 0 && (span->lowest == 0 || other.lowest < span->lowest))
        span->lowest = other.lowest;
    if (other.greatest > span->greatest)
        span->greatest = other.greatest;
}

static double lowest_bit(double magnitude) {
    union {
        double real;
        uint64_t bits;
    } rest = {magnitude};
    if (!(rest.bits << (64 - FRACTION_BITS)))
        return magnitude;
    rest.bits &= rest.bits - 1;
    return magnitude - rest.real;
}

void exact_span_include(struct exact_span *span, const double *numbers, size_t count) {
    struct exact_span seen = *span;
    for (size_t i = 0; i < count; i++) {
        double magnitude = isnan(numbers[i]) ? INFINITY : fabs(numbers[i]);
        widen(&seen, (struct exact_span){lowest_bit(magnitude), magnitude});
    }
    *span = seen;
}

void exact_span_combine(void *into, const void *from, size_t count) {
    for (size_t i = 0; i < count; i++)
        widen((struct exact_span *)into + i, ((const struct exact_span *)from)[i]);
}

struct exact_format exact_format_for(struct exact_span span, size_t terms) {
    if (span.greatest == 0)
        return (struct exact_format){.limbs = 1};
    int width = FRACTION_BITS - 1 - ilogb((double)terms); /* the rest is room for carries */
    int lowest = ilogb(span.lowest);
    int more_limbs = (ilogb(span.greatest) - lowest) / width;
    return (struct exact_format){
        .limbs = (size_t)more_limbs + 1,
        .rounder = ldexp(1.5, FRACTION_BITS + lowest + more_limbs * width),
        .step = ldexp(1, -width),
    };
}
