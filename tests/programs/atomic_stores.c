/* Each way to write an atomic store, racing read-modify-writes that change nothing. A store that
 * fell between such a read and its write would be undone. This is C and C++. */
#include <antler.h>

#include "tests/check.h"

#ifndef __cplusplus
#include <stdatomic.h>
#endif

enum { STORES = 150, ORDER = __ATOMIC_SEQ_CST };

static ant_atomic_t is_over;

static void delay(int round) {
    for (volatile int i = 0; i < 20 + round % 17;)
        i = i + 1;
}

/* Hart 0 does `store`, which writes `value` to `x`, while the others repeat `update`. */
#define RACE(name, type, store, update)                                                            \
    static void name(void *unused) {                                                               \
        static type x;                                                                             \
        (void)unused;                                                                              \
        while (ant_hart() && !ant_atomic_load(&is_over)) {                                         \
            update;                                                                                \
        }                                                                                          \
        for (int value = 1; !ant_hart() && value <= STORES; value++) {                             \
            store;                                                                                 \
            delay(value);                                                                          \
            (void)ant_atomic_load(&is_over); /* the model may switch harts at a fence */           \
            CHECK(x == value);                                                                     \
        }                                                                                          \
        if (!ant_hart())                                                                           \
            ant_atomic_store(&is_over, 1);                                                         \
    }
#define EVERY_WIDTH(name, qualifier, store, update)                                                \
    RACE(name##_1, qualifier uint8_t, store, update)                                               \
    RACE(name##_2, qualifier uint16_t, store, update)                                              \
    RACE(name##_4, qualifier int32_t, store, update)                                               \
    RACE(name##_8, qualifier int64_t, store, update)
#define RUN_EVERY_WIDTH(name) (run(name##_1), run(name##_2), run(name##_4), run(name##_8))

static void run(void (*race)(void *)) {
    ant_atomic_store(&is_over, 0);
    ant_on_all(race, NULL);
}

#define ADD_NOTHING __atomic_fetch_add(&x, 0, ORDER)

EVERY_WIDTH(builtin, volatile, __atomic_store_n(&x, value, __ATOMIC_RELAXED), ADD_NOTHING)
CASE(the_builtin_store) {
    RUN_EVERY_WIDTH(builtin);
}

#ifdef __cplusplus
EVERY_WIDTH(assigned, volatile, __atomic_store_n(&x, value, ORDER), ADD_NOTHING)
#else
EVERY_WIDTH(assigned, _Atomic, x = value, atomic_fetch_add(&x, 0))
#endif
CASE(assignment) {
    RUN_EVERY_WIDTH(assigned);
}

/* These store 0, which the `or` then shows to have been kept or lost. */
#define CLEAR_BY(clear) (clear, delay(value), __atomic_fetch_or(&x, value, ORDER))
EVERY_WIDTH(released, volatile, CLEAR_BY(__sync_lock_release(&x)), __sync_fetch_and_add(&x, 0))
RACE(cleared, volatile uint8_t, CLEAR_BY(__atomic_clear(&x, ORDER)), ADD_NOTHING)
CASE(release_and_clear) {
    RUN_EVERY_WIDTH(released);
    run(cleared);
}

static void count_under_a_flag(void *count) {
    static bool flag;
    for (int i = 0; i < STORES; i++) {
        while (__atomic_test_and_set(&flag, ORDER))
            delay(i);
        int seen = *(volatile int *)count;
        delay(i);
        *(volatile int *)count = seen + 1;
        __atomic_clear(&flag, ORDER);
    }
}

CASE(a_flag_excludes) {
    int count = 0;
    ant_on_all(count_under_a_flag, &count);
    CHECK(count == STORES * (int)ant_harts());
}

static volatile int zero;
#define OMP_WRITE _Pragma("omp atomic write") x = value
#define OMP_UPDATE _Pragma("omp atomic update") x += zero
EVERY_WIDTH(written, volatile, OMP_WRITE, OMP_UPDATE)
RACE(written_float, volatile float, OMP_WRITE, OMP_UPDATE)
CASE(omp_atomic_write) {
    RUN_EVERY_WIDTH(written);
    run(written_float);
}

/* What GCC writes for `omp atomic update`, with time for the model to run the other hart. */
#ifdef __cplusplus
extern "C" {
#endif
void GOMP_atomic_start(void);
void GOMP_atomic_end(void);
#ifdef __cplusplus
}
#endif

static void update_slowly(volatile int *x) {
    GOMP_atomic_start();
    int seen = *x;
    for (int i = 0; i < 8; i++) {
        delay(i);
        (void)ant_atomic_load(&is_over);
    }
    *x = seen;
    GOMP_atomic_end();
}

RACE(written_meanwhile, volatile int, OMP_WRITE; ant_sleep(5000), update_slowly(&x))
CASE(omp_atomic_write_during_an_update) {
    run(written_meanwhile);
}

static int merges;

static int counted_sum(int a, int b) {
    __atomic_fetch_add(&merges, 1, ORDER);
    return a + b;
}
#pragma omp declare reduction(counted:int : omp_out = counted_sum(omp_out, omp_in))

CASE(an_atomic_within_a_reduction) {
    int sum = 0;
#pragma omp parallel reduction(counted : sum)
    sum = 1;
    CHECK(sum == (int)ant_harts() && merges == sum);
}
