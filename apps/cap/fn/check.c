/* Checks each abundancy against the number's prime factors, and counts the pairs by sorting. */
#include "apps/cap/fn/fn.h"
#include "apps/helpers/reduce.h"

#include <stdlib.h>

/* Sigma is the product of 1 + p + ... + p^k over the prime powers in n. If the denominator divides
 * n, only those primes could cancel. */
static bool is_abundancy(struct fraction claim, uint64_t n) {
    if (!claim.denominator || n % claim.denominator)
        return false;
    uint64_t sigma = 1;
    for (uint64_t rest = n, p = 2; rest > 1; p += p == 2 ? 1 : 2) {
        if (p * p > rest)
            p = rest;
        if (rest % p)
            continue;
        if (claim.numerator % p == 0 && claim.denominator % p == 0)
            return false;
        uint64_t series = 1;
        for (; rest % p == 0; rest /= p)
            series = series * p + 1;
        sigma *= series;
    }
    uint64_t cancelled = n / claim.denominator;
    return sigma % cancelled == 0 && sigma / cancelled == claim.numerator;
}

static bool number_is_right(const void *context, size_t place) {
    const struct fn *job = context;
    return is_abundancy(job->abundancies[place], (uint64_t)job->first + place);
}

static int compare(const void *left, const void *right) {
    const struct fraction *a = left;
    const struct fraction *b = right;
    if (a->numerator != b->numerator)
        return a->numerator < b->numerator ? -1 : 1;
    return (a->denominator > b->denominator) - (a->denominator < b->denominator);
}

bool fn_check(const struct fn *job) {
    size_t count = (size_t)job->count;
    struct fraction *all = job->abundancies;
    ant_result_integer("pairs", (int64_t)job->pairs);
    ant_result_integer("sigma_sum", (int64_t)job->sigma_sum);

    if (!parallel_all(number_is_right, job, count))
        return false;

    uint64_t sigma_sum = 0;
    for (size_t i = 0; i < count; i++)
        sigma_sum += ((uint64_t)job->first + i) / all[i].denominator * all[i].numerator;

    qsort(all, count, sizeof *all, compare);
    uint64_t pairs = 0;
    for (size_t i = 1, friends = 0; i < count; i++) {
        friends = compare(&all[i - 1], &all[i]) ? 0 : friends + 1;
        pairs += friends;
    }
    return sigma_sum == job->sigma_sum && pairs == job->pairs;
}
