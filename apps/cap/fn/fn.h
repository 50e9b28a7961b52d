/* Friendly numbers: those with the same abundancy, sigma(n) / n, where sigma(n) is the sum of n's
 * divisors. 6 and 28 are friends, for both have 2. */
#ifndef APPS_CAP_FN_FN_H
#define APPS_CAP_FN_FN_H

#include <antler/app.h>

/* Together these keep the sum of all sigmas below 2^63. */
#define FN_LARGEST_FIRST (INT64_C(1) << 40)
#define FN_LARGEST_COUNT (1 << 22)

/* In lowest terms, so equal fractions have equal members. */
struct fraction {
    uint64_t numerator, denominator;
};

struct fn {
    int64_t first, count;
    struct fraction *abundancies; /* in DRAM; `count`, rounded up to a multiple of the harts */
    uint64_t sigma_sum, pairs;
};

void fn_run(struct fn *job);
bool fn_check(const struct fn *job);

#endif
