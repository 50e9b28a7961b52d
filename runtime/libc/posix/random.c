/* rand() and random(): one sequence for all harts, where newlib would give each the same numbers.
 *
 * It is the additive generator x[i] = x[i - 3] + x[i - 31], seeded as on Linux, so a program that
 * makes its input with it gets the input that it has there. */
#include <stdlib.h>

#include "runtime/libc/libc.h"

enum { LONG_LAG = 31, SHORT_LAG = 3, DISCARDED = 10 * LONG_LAG };

static ant_fair_lock_t lock;
static uint32_t terms[LONG_LAG];
static unsigned recent, oldest; /* equal until seeded */

static int step(void) {
    uint32_t term = terms[oldest] += terms[recent];
    oldest = oldest + 1 < LONG_LAG ? oldest + 1 : 0;
    recent = recent + 1 < LONG_LAG ? recent + 1 : 0;
    return (int)(term >> 1);
}

static void seed_with(unsigned seed) {
    terms[0] = seed ? seed : 1;
    for (unsigned i = 1; i < LONG_LAG; i++) {
        int64_t term = (int64_t)(int32_t)terms[i - 1] * 16807 % INT32_MAX;
        terms[i] = (uint32_t)(term < 0 ? term + INT32_MAX : term);
    }
    recent = 0;
    oldest = SHORT_LAG;
    for (unsigned i = 0; i < DISCARDED; i++)
        step();
}

static void reseed(unsigned seed) {
    ant_fair_lock(&lock);
    seed_with(seed);
    ant_fair_unlock(&lock);
}

static int draw(void) {
    ant_fair_lock(&lock);
    if (recent == oldest)
        seed_with(1);
    int number = step();
    ant_fair_unlock(&lock);
    return number;
}

REPLACEABLE void srand(unsigned seed) __attribute__((alias("reseed")));
REPLACEABLE void srandom(unsigned seed) __attribute__((alias("reseed")));
REPLACEABLE int rand(void) __attribute__((alias("draw")));

REPLACEABLE long random(void) {
    return draw();
}
