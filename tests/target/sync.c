/* Locks, barriers and signals. */
#include "tests/target/target.h"

enum { ROUNDS = 30 };

static ant_lock_t lock;
static ant_fair_lock_t fair;
static volatile size_t counter;

static void add_slowly(uint64_t *state) {
    size_t seen = counter;
    jitter(state, 20);
    counter = seen + 1;
}

static void count_under_lock(void *unused) {
    uint64_t state = ant_hart();
    (void)unused;
    for (int i = 0; i < ROUNDS; i++) {
        if (i % 3 || !ant_try_lock(&lock))
            ant_lock(&lock);
        add_slowly(&state);
        ant_unlock(&lock);
        jitter(&state, 50);
    }
}

static void count_under_fair_lock(void *unused) {
    uint64_t state = ant_hart();
    (void)unused;
    for (int i = 0; i < ROUNDS; i++) {
        if (i % 3 || !ant_fair_try_lock(&fair))
            ant_fair_lock(&fair);
        add_slowly(&state);
        ant_fair_unlock(&fair);
        jitter(&state, 50);
    }
}

CASE(locks_exclude) {
    ant_on_all(count_under_lock, NULL);
    ant_on_all(count_under_fair_lock, NULL);
    CHECK_EQUAL(counter, 2 * ROUNDS * ant_harts());
}

CASE(try_fails_while_held) {
    CHECK(ant_try_lock(&lock) && !ant_try_lock(&lock));
    CHECK(ant_fair_try_lock(&fair) && !ant_fair_try_lock(&fair));
    ant_unlock(&lock);
    ant_fair_unlock(&fair);
}

static unsigned stamps[2][ANT_MAX_HARTS];

static void meet(void *unused) {
    uint64_t state = ant_hart();
    unsigned me = ant_hart();
    unsigned first = ant_cluster_first_hart(ant_cluster());
    (void)unused;
    for (unsigned round = 1; round <= ROUNDS; round++) {
        jitter(&state, 300);
        stamps[0][me] = round;
        ant_barrier();
        CHECK_EQUAL(stamps[0][random_below(&state, ant_harts())], round);
        stamps[1][me] = round;
        ant_cluster_barrier();
        CHECK_EQUAL(stamps[1][first + random_below(&state, ant_cluster_harts(ant_cluster()))],
                    round);
        ant_barrier();
    }
}

CASE(barriers_hold) {
    ant_on_all(meet, NULL);
}

static ant_signal_t balls[2];

static void rally(void *unused) {
    uint64_t state = ant_hart();
    bool serves = ant_hart() == 0;
    (void)unused;
    if (ant_harts() == 1 || (!serves && ant_hart() != ant_harts() - 1))
        return;
    for (size_t i = 0; i < 2000; i++) {
        if (!serves)
            ant_signal_wait(&balls[0]);
        CHECK_EQUAL(counter++, 2 * i + !serves);
        ant_signal_set(&balls[!serves]);
        jitter(&state, 400);
        if (serves)
            ant_signal_wait(&balls[1]);
    }
}

CASE(no_wake_up_is_lost) {
    counter = 0;
    ant_on_all(rally, NULL);
    CHECK_EQUAL(counter, ant_harts() > 1 ? 4000 : 0);
}
