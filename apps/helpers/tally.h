/* Sums and maxima in parallel, for checks. The order of a sum depends only on `count`. */
#ifndef APPS_HELPERS_TALLY_H
#define APPS_HELPERS_TALLY_H

#include <stddef.h>

struct tally {
    double sum, most;
};

typedef struct tally tally_fn(const void *context, size_t index);

/* Calls the function for each index below `count`, on all clusters. */
struct tally tally_all(tally_fn *function, const void *context, size_t count);

/* Unlike fmax(), it keeps a NaN, which then fails any test of a bound. */
static inline double greater(double a, double b) {
    return a >= b || __builtin_isnan(a) ? a : b;
}

#endif
