/* Parallel reductions, for checks. Each calls a function for every index below `count`. */
#ifndef APPS_HELPERS_REDUCE_H
#define APPS_HELPERS_REDUCE_H

#include <stdbool.h>
#include <stddef.h>

typedef bool predicate_fn(const void *context, size_t index);

/* Whether it holds for all. After one failure, the calls that have not begun are left out. */
bool parallel_all(predicate_fn *predicate, const void *context, size_t count);

struct totals {
    double sum, max;
};

typedef struct totals totals_fn(const void *context, size_t index);

/* The order of the sum depends only on `count`. */
struct totals parallel_reduce(totals_fn *function, const void *context, size_t count);

/* Unlike fmax(), it keeps a NaN, which then fails any test of a bound. */
static inline double max_or_nan(double a, double b) {
    return a >= b || __builtin_isnan(a) ? a : b;
}

#endif
