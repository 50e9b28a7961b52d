/* Locks, heaps, tasks and mailboxes, all at once on every hart. Each hart sends blocks that it has
 * allocated to the next cluster, where whichever hart receives one frees it. */
#include "tests/target/target.h"

enum { ROUNDS = 60, TASKS = 5, FIB = 9, FIB_VALUE = 34 };

static ant_mailbox_t *boxes[ANT_MAX_HARTS];
static ant_lock_t lock;
static ant_fair_lock_t fair;
static size_t locked, fairly_locked;
static ant_atomic_t tasks_run, joins_run, sent, received;

static void task(void *unused, size_t index) {
    (void)unused;
    if (index == 0)
        CHECK_EQUAL(fib(FIB), FIB_VALUE);
    ant_atomic_add(&tasks_run, 1);
}

static void join(void *done) {
    ant_atomic_add(&joins_run, 1);
    ant_signal_set(done);
}

static void exchange(uint64_t *state, unsigned round) {
    uintptr_t *block = ant_alloc((ant_level_t)(round % 2 + 1), 8 + random_below(state, 200));
    CHECK(block);
    *block = random_below(state, 1000000);
    ant_atomic_add(&sent, *block);
    ant_mailbox_send(boxes[(ant_cluster() + 1) % ant_clusters()], &block, sizeof block);
    ant_mailbox_receive(boxes[ant_cluster()], &block, sizeof block);
    ant_atomic_add(&received, *block);
    ant_free(block);
}

static void work(void *unused) {
    uint64_t state = ant_hart();
    (void)unused;
    for (unsigned round = 0; round < ROUNDS; round++) {
        ant_signal_t done = {0};
        ant_lock(&lock);
        locked++;
        ant_unlock(&lock);
        ant_fork_async(round % 8 ? ANT_THIS_CLUSTER : ANT_ALL_CLUSTERS, task, &done, TASKS, join);
        ant_fair_lock(&fair);
        fairly_locked++;
        ant_fair_unlock(&fair);
        ant_fork(ANT_THIS_CLUSTER, task, NULL, TASKS);
        ant_signal_wait(&done);
        exchange(&state, round);
        jitter(&state, 200);
    }
}

/* The clusters must be of one size. */
CASE(nothing_is_lost) {
    size_t steps = (size_t)ROUNDS * ant_harts();
    for (unsigned i = 0; i < ant_clusters(); i++)
        boxes[i] = ant_mailbox_create(i, ant_cluster_harts(i));
    size_t used = ant_heap_info(ANT_CLUSTER).used;
    ant_on_all(work, NULL);
    CHECK(locked == steps && fairly_locked == steps);
    CHECK_EQUAL(count_of(&tasks_run), steps * 2 * TASKS);
    CHECK_EQUAL(count_of(&joins_run), steps);
    CHECK_EQUAL(count_of(&received), count_of(&sent));
    CHECK_EQUAL(ant_heap_info(ANT_CLUSTER).used, used);
}
