/* Sums of doubles without rounding, which are therefore the same in any order.
 *
 * A sum is kept in limbs: doubles that each take the terms' bits from a fixed run of places, short
 * enough that adding all terms loses none. Small integers need one limb, and most decimals two. */
#ifndef APPS_CAP_KM_EXACT_H
#define APPS_CAP_KM_EXACT_H

#include <stddef.h>

/* The places that some numbers occupy: the lowest bit set in any, and the greatest magnitude. It
 * is zeroed for none. A NaN counts as infinite. */
struct exact_span {
    double lowest, greatest;
};

struct exact_format {
    size_t limbs;
    double rounder; /* adding it rounds to the first limb's last place */
    double step;    /* from one limb's rounder to the next's */
};

void exact_span_include(struct exact_span *span, const double *numbers, size_t count);

/* An ant_combine_fn. */
void exact_span_combine(void *into, const void *from, size_t count);

/* For sums of up to `terms` of those numbers, which must be below 2^900. */
struct exact_format exact_format_for(struct exact_span span, size_t terms);

static inline void exact_add(double *limbs, double term, struct exact_format format) {
    for (size_t left = format.limbs; left > 1; left--) {
        double part = (term + format.rounder) - format.rounder;
        *limbs++ += part;
        term -= part;
        format.rounder *= format.step;
    }
    *limbs += term;
}

static inline double exact_value(const double *limbs, struct exact_format format) {
    double value = limbs[0];
    for (size_t i = 1; i < format.limbs; i++)
        value += limbs[i];
    return value;
}

#endif
