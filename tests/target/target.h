/* What the tests that run on the target share. */
#ifndef TESTS_TARGET_TARGET_H
#define TESTS_TARGET_TARGET_H

#include <antler.h>

#include "tests/check.h"

/* Spends up to `most` turns of a loop, to shake the order of the harts. */
static inline void jitter(uint64_t *state, uint32_t most) {
    for (uint32_t turns = random_below(state, most); turns; turns--)
        __asm__ volatile("");
}

static inline void set_signal(void *signal) {
    ant_signal_set(signal);
}

static inline size_t count_of(ant_atomic_t *counter) {
    return ant_atomic_swap(counter, 0);
}

static inline uintptr_t fib(uintptr_t n) {
    if (n < 2)
        return n;
    ant_spawn_t child = ant_spawn(fib, n - 1);
    uintptr_t other = fib(n - 2);
    return ant_join(child) + other;
}

#endif
