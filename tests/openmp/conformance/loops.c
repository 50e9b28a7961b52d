/* Every schedule, over every kind of loop. */
#include <limits.h>

#include "conformance.h"

enum { COUNT = 70 };

static int hits[COUNT];
static volatile unsigned order; /* or GCC 12 keeps it in a register across a doacross wait */

/* Not constants, or GCC would narrow the unsigned long long loops to long. */
static volatile unsigned long long top = ULLONG_MAX - 1;
static volatile long none = 0;

static void report(const char *name) {
    unsigned digest = 0;
    for (int i = 0; i < COUNT; i++)
        digest = then(digest, hits[i]);
    printf("%s: hits %u, order %u\n", name, digest, order);
    memset(hits, 0, sizeof hits);
    order = 0;
}

static void hit(long long index) {
#pragma omp atomic
    hits[index]++;
}

#define PLAIN(name, ...)                                                                           \
    static void name(void) {                                                                       \
        unsigned long long high = top;                                                             \
        PRAGMA(omp parallel for schedule(__VA_ARGS__))                                             \
        for (long i = -20; i < 3 * COUNT - 21; i += 3)                                             \
            hit((i + 20) / 3);                                                                     \
        PRAGMA(omp parallel) {                                                                     \
            PRAGMA(omp for schedule(__VA_ARGS__) nowait)                                           \
            for (long i = LONG_MIN + 2 * COUNT; i > LONG_MIN; i -= 2)                              \
                hit((i - LONG_MIN) / 2 - 1);                                                       \
            PRAGMA(omp for schedule(__VA_ARGS__) nowait)                                           \
            for (long i = 0; i < none; i++)                                                        \
                hit(0);                                                                            \
            PRAGMA(omp for schedule(__VA_ARGS__))                                                  \
            for (unsigned long long i = high - COUNT; i < high; i++)                               \
                hit(high - 1 - i);                                                                 \
        }                                                                                          \
        report(#name);                                                                             \
    }
PLAIN(static_3, static, 3)
PLAIN(dynamic_4, dynamic, 4)
PLAIN(monotonic_dynamic, monotonic : dynamic)
PLAIN(guided_2, guided, 2)
PLAIN(at_runtime, runtime)

#define ORDERED(name, ...)                                                                         \
    static void name(void) {                                                                       \
        static unsigned grid[COUNT][4];                                                            \
        unsigned long long high = top;                                                             \
        memset(grid, 1, sizeof grid);                                                              \
        PRAGMA(omp parallel) {                                                                     \
            PRAGMA(omp for ordered schedule(__VA_ARGS__))                                          \
            for (int i = 0; i < COUNT; i++) {                                                      \
                dawdle(i);                                                                         \
                if (i % 5) {                                                                       \
                    PRAGMA(omp ordered)                                                            \
                    order = then(order, i);                                                        \
                }                                                                                  \
            }                                                                                      \
            PRAGMA(omp for ordered schedule(__VA_ARGS__) nowait)                                   \
            for (unsigned long long i = high; i > high - 9; i--) {                                 \
                PRAGMA(omp ordered)                                                                \
                order = then(order, i % 100);                                                      \
            }                                                                                      \
            PRAGMA(omp for ordered(2) schedule(__VA_ARGS__))                                       \
            for (int i = 1; i < COUNT; i++)                                                        \
                for (int j = 1; j < 4; j++) {                                                      \
                    PRAGMA(omp ordered depend(sink : i - 1, j) depend(sink : i, j - 1))            \
                    grid[i][j] = then(grid[i - 1][j], grid[i][j - 1]);                             \
                    PRAGMA(omp ordered depend(source))                                             \
                }                                                                                  \
            PRAGMA(omp for ordered(1) schedule(__VA_ARGS__))                                       \
            for (unsigned long long i = high - 9; i < high; i++) {                                 \
                PRAGMA(omp ordered depend(sink : i - 1))                                           \
                dawdle(high - i);                                                                  \
                order = then(order, grid[COUNT - 1][3] + i);                                       \
                PRAGMA(omp ordered depend(source))                                                 \
            }                                                                                      \
        }                                                                                          \
        report(#name);                                                                             \
    }
ORDERED(ordered_static, static)
ORDERED(ordered_dynamic, dynamic, 3)
ORDERED(ordered_guided, guided)
ORDERED(ordered_at_runtime, runtime)

/* Two static loops of one length give each iteration to the same thread. */
static void static_assignment(void) {
    int owners[COUNT];
    int wrong = 0;
    omp_set_schedule(omp_sched_static, 0);
#pragma omp parallel reduction(+ : wrong)
    {
#pragma omp for schedule(static) nowait
        for (int i = 0; i < COUNT; i++)
            owners[i] = omp_get_thread_num();
#pragma omp for schedule(runtime)
        for (int i = 0; i < COUNT; i++)
            wrong += owners[i] != omp_get_thread_num();
    }
    SHOW(wrong);
}

static void clauses(void) {
    int sums[COUNT];
    int sum = 0;
    int last = 0;
    double product = 1;
#pragma omp parallel for reduction(inscan, + : sum)
    for (int i = 0; i < COUNT; i++) {
        sum += i;
#pragma omp scan inclusive(sum)
        sums[i] = sum;
    }
    SHOW(sums[COUNT / 2] + sum);
#pragma omp parallel for collapse(2) schedule(guided) lastprivate(last) reduction(* : product)
    for (int i = 0; i < 5; i++)
        for (int j = 0; j < 6; j++) {
            last = 10 * i + j;
            product *= 2;
        }
    SHOW(last);
    SHOW(product);
}

void loops(void) {
    static_3();
    dynamic_4();
    monotonic_dynamic();
    guided_2();
    ordered_static();
    ordered_dynamic();
    ordered_guided();
    for (omp_sched_t kind = omp_sched_static; kind <= omp_sched_auto; kind++) {
        omp_set_schedule(kind, 2);
        at_runtime();
    }
    omp_set_schedule(omp_sched_static, 2);
    ordered_at_runtime();
    static_assignment();
    clauses();
}
