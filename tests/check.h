/* A test program is a list of named cases, on the host or on the target. Its arguments name the
 * cases to run; with none it runs all. A failed CHECK ends it. */
#ifndef TESTS_CHECK_H
#define TESTS_CHECK_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static inline void check(int holds, const char *file, int line, const char *what, long long value) {
    if (holds)
        return;
    fprintf(stderr, "%s:%d: failed: %s (%lld)\n", file, line, what, value);
    _exit(1);
}

#define CHECK(condition) check(!!(condition), __FILE__, __LINE__, #condition, 0)
#define CHECK_BETWEEN(value, least, most)                                                          \
    do {                                                                                           \
        long long value_ = (long long)(value);                                                     \
        check(value_ >= (long long)(least) && value_ <= (long long)(most), __FILE__, __LINE__,     \
              #value " from " #least " to " #most, value_);                                        \
    } while (0)
#define CHECK_EQUAL(value, expected)                                                               \
    do {                                                                                           \
        long long value_ = (long long)(value);                                                     \
        check(value_ == (long long)(expected), __FILE__, __LINE__, #value " == " #expected,        \
              value_);                                                                             \
    } while (0)

struct test_case {
    const char *name;
    void (*run)(void);
    struct test_case *next;
};
static struct test_case *first_case, **next_case = &first_case;

#define CASE(name)                                                                                 \
    static void case_##name(void);                                                                 \
    __attribute__((constructor)) static void add_##name(void) {                                    \
        static struct test_case entry = {#name, case_##name, NULL};                                \
        *next_case = &entry;                                                                       \
        next_case = &entry.next;                                                                   \
    }                                                                                              \
    static void case_##name(void)

/* A repeatable stream of numbers below `bound`. */
static inline uint32_t random_below(uint64_t *state, uint32_t bound) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*state >> 33) % bound;
}

/* A property test runs its body once for each seed, and names the seed first, as a panic or a hang
 * would not. To repeat one, compile with -DFIRST_SEED=N -DSEEDS=1. */
#ifndef FIRST_SEED
#define FIRST_SEED 1
#endif
#ifndef SEEDS
#define SEEDS 12
#endif
static uint64_t case_seed;

static inline int begin_seed(uint64_t seed) {
    case_seed = seed;
    return fprintf(stderr, "seed %llu\n", (unsigned long long)seed);
}

#define each_seed()                                                                                \
    for (uint64_t seed_ = FIRST_SEED; seed_ < FIRST_SEED + SEEDS && begin_seed(seed_); seed_++)

int main(int argc, char **argv) {
    for (const struct test_case *test = first_case; test; test = test->next) {
        int chosen = argc == 1;
        for (int i = 1; i < argc; i++)
            chosen |= strcmp(argv[i], test->name) == 0;
        if (chosen) {
            test->run();
            printf("ok %s\n", test->name);
        }
    }
    return 0;
}

#endif
