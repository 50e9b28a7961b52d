/* What only a modelled clock can show: order, fairness, overlap, and the default chip's costs. */
#include "tests/target/target.h"

static ant_fair_lock_t fair;
static unsigned served;

static void queue_in_turn(void *unused) {
    (void)unused;
    if (ant_hart() == 0)
        ant_fair_lock(&fair);
    ant_barrier();
    ant_sleep(ant_hart() ? 1000 * (ant_harts() - ant_hart()) : 1000 * ant_harts());
    if (ant_hart() > 0) {
        ant_fair_lock(&fair);
        CHECK_EQUAL(ant_hart(), ant_harts() - ++served);
    }
    ant_fair_unlock(&fair);
}

CASE(the_fair_lock_serves_in_order) {
    ant_on_all(queue_in_turn, NULL);
    CHECK_EQUAL(served, ant_harts() - 1);
}

static ant_atomic_t grants;

static void grab(void *unused) {
    (void)unused;
    for (int i = 0; i < 20; i++) {
        uintptr_t before = ant_atomic_load(&grants);
        ant_fair_lock(&fair);
        CHECK_BETWEEN(ant_atomic_add(&grants, 1) - before, 0, ant_harts() + 2);
        ant_fair_unlock(&fair);
    }
}

CASE(waiting_is_bounded) {
    ant_on_all(grab, NULL);
}

enum { WORK = 200000 };

static uintptr_t spend(uintptr_t cycles) {
    for (uint64_t until = ant_cycles() + cycles; ant_cycles() < until;)
        continue;
    return ant_hart();
}

static void spend_task(void *unused, size_t index) {
    (void)unused, (void)index;
    spend(WORK);
}

CASE(forks_use_every_hart) {
    uint64_t start = ant_cycles();
    ant_fork(ANT_ALL_CLUSTERS, spend_task, NULL, ant_harts());
    CHECK_BETWEEN(ant_cycles() - start, WORK, WORK + WORK / 20);
}

CASE(spawns_are_stolen_at_home_first) {
    ant_spawn_t children[ANT_MAX_HARTS];
    ant_sleep(WORK);
    uint64_t start = ant_cycles();
    ant_spawn_t first = ant_spawn(spend, WORK);
    spend(WORK / 10);
    for (unsigned i = 1; i < ant_harts(); i++)
        children[i] = ant_spawn(spend, WORK);
    for (unsigned i = ant_harts() - 1; i > 0; i--)
        ant_join(children[i]);
    CHECK_BETWEEN(ant_join(first), 1, ant_cluster_harts(0) - 1);
    CHECK_BETWEEN(ant_cycles() - start, WORK, WORK + WORK / 2);
}

static uint64_t time_100_loads(const volatile long *word, size_t stride) {
    uint64_t start = ant_cycles();
#pragma GCC unroll 100
    for (size_t i = 0; i < 100; i++)
        (void)word[i * stride];
    return ant_cycles() - start;
}

CASE(loads_cost_by_distance) {
    long *dram = ant_alloc(ANT_DRAM, 1 << 20);
    ant_sleep(WORK);
    CHECK_EQUAL(time_100_loads(ant_alloc(ANT_CLUSTER, 8), 0) / 100, 1);
    CHECK_EQUAL(time_100_loads(ant_alloc_in(1, 8), 0) / 100, 1 + 2 * 12);
    CHECK_BETWEEN(time_100_loads(dram + 1024, 8) / 100, 101, 103);
    CHECK_BETWEEN(time_100_loads(dram + 1024, 8) / 100, 1, 3);
}

CASE(dma_overlaps_computing) {
    enum { BYTES = 1 << 19 };
    void *from = ant_alloc(ANT_DRAM, BYTES);
    void *to = ant_alloc(ANT_CLUSTER, BYTES);
    ant_dma_t dma;
    uint64_t start = ant_cycles();
    ant_dma_start(&dma, to, from, BYTES);
    spend(BYTES / 10);
    ant_dma_wait(&dma);
    CHECK_BETWEEN(ant_cycles() - start, BYTES / 8 + 120, BYTES / 8 + 220);
}

CASE(the_clock_crosses_32_bits) {
    ant_sleep((UINT64_C(1) << 32) - 1000 - ant_cycles());
    uint64_t last = ant_cycles();
    for (int i = 0; i < 1000; i++) {
        uint64_t now = ant_cycles();
        CHECK_BETWEEN(now - last, 1, 200);
        last = now;
    }
    CHECK(last >> 32);
}

static void *keep_hart(void *unused) {
    for (uint64_t end = ant_cycles() + 50000; ant_cycles() < end;)
        continue;
    return unused;
}

static void nap(void *unused, size_t index) {
    (void)unused, (void)index;
    ant_sleep(100000);
}

static void wait_for_a_fork(void *unused, size_t index) {
    (void)index;
    ant_fork(0, nap, unused, 1);
}

static void fork_and_meet(void *unused) {
    if (ant_hart() == 0)
        ant_fork(1, wait_for_a_fork, unused, 1);
    ant_barrier();
}

/* Cluster 1 gets a task from the team before its busy leader has passed the team on. */
CASE(a_team_is_not_joined_under_its_own_task) {
    ant_thread_t *thread = ant_thread_create((int)ant_cluster_first_hart(1), keep_hart, NULL, 0);
    CHECK(thread);
    ant_sleep(5000);
    ant_on_all(fork_and_meet, NULL);
    ant_thread_join(thread);
}

static void *time_fib(void *unused) {
    uint64_t start = ant_cycles();
    CHECK_EQUAL(fib(25), 75025);
    (void)unused;
    return (void *)(uintptr_t)(ant_cycles() - start);
}

CASE(spawns_are_as_fast_from_a_thread) {
    uintptr_t from_main = (uintptr_t)time_fib(NULL);
    uintptr_t from_thread = (uintptr_t)ant_thread_join(ant_thread_create(1, time_fib, NULL, 0));
    CHECK_BETWEEN(from_thread, from_main / 2, from_main + from_main / 2);
}

static ant_lock_t held;
static ant_signal_t ping, pong;

static void *take_held(void *unused) {
    ant_lock(&held);
    ant_unlock(&held);
    return unused;
}

static void *answer(void *unused) {
    for (int i = 0; i < 20; i++) {
        ant_signal_wait(&ping);
        ant_signal_set(&pong);
    }
    return unused;
}

static uint64_t time_round_trips(void) {
    ant_thread_t *thread = ant_thread_create(1, answer, NULL, 0);
    ant_sleep(WORK);
    uint64_t start = ant_cycles();
    for (int i = 0; i < 20; i++) {
        ant_signal_set(&ping);
        ant_signal_wait(&pong);
    }
    uint64_t cycles = ant_cycles() - start;
    ant_thread_join(thread);
    return cycles;
}

CASE(blocked_threads_cost_their_hart_nothing) {
    ant_thread_t *threads[30];
    uint64_t alone = time_round_trips();
    ant_lock(&held);
    for (int i = 0; i < 30; i++)
        CHECK(threads[i] = ant_thread_create(1, take_held, NULL, 2048));
    CHECK_BETWEEN(time_round_trips(), alone / 2, alone + alone / 4);
    ant_unlock(&held);
    for (int i = 0; i < 30; i++)
        ant_thread_join(threads[i]);
}
