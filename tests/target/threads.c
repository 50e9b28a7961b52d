/* Threads, what they wait on, sets of harts, and variables by level. */
#include <errno.h>

#include "tests/target/target.h"

enum { THREADS = 12, ROUNDS = 20, STACK = 4096 };

static ant_thread_t *start(int hart, ant_thread_fn *function, uintptr_t argument) {
    ant_thread_t *thread = ant_thread_create(hart, function, (void *)argument, STACK);
    CHECK(thread);
    return thread;
}

/* On the caller's hart, on the last, and anywhere. */
static void in_threads(ant_thread_fn *function) {
    ant_thread_t *threads[THREADS];
    int places[] = {ANT_THIS_HART, (int)ant_harts() - 1, ANT_ANY_HART};
    for (uintptr_t i = 0; i < THREADS; i++)
        threads[i] = start(places[i % 3], function, i);
    for (uintptr_t i = 0; i < THREADS; i++)
        CHECK_EQUAL((uintptr_t)ant_thread_join(threads[i]), i);
}

static char turns[16];
static size_t turn;

static void *take_turns(void *letter) {
    for (int i = 0; i < 3; i++) {
        turns[turn++] = (char)(uintptr_t)letter;
        ant_thread_yield();
    }
    ant_thread_exit(letter);
}

CASE(a_local_queue_runs_in_turn) {
    ant_thread_t *threads[3];
    for (uintptr_t i = 0; i < 3; i++)
        threads[i] = start(ANT_THIS_HART, take_turns, 'a' + i);
    for (uintptr_t i = 0; i < 3; i++)
        CHECK_EQUAL((uintptr_t)ant_thread_join(threads[i]), 'a' + i);
    CHECK(strcmp(turns, "abcabcabc") == 0 && !ant_thread_self());
}

static __thread uintptr_t mine = 1000;

static void *keep_state(void *index) {
    double a = (double)(uintptr_t)index;
    double b = a / 4;
    unsigned hart = ant_hart();
    CHECK_EQUAL(mine, 1000);
    errno = (int)(mine = (uintptr_t)index);
    for (int i = 0; i < ROUNDS; i++) {
        ant_thread_yield();
        a += b;
    }
    CHECK(a == 6.0 * (double)mine && errno == (int)mine && ant_hart() == hart);
    return (void *)mine;
}

CASE(floats_errno_and_tls_outlast_a_switch) {
    in_threads(keep_state);
}

static ant_atomic_t arrived;

static void *spin_until_all_have_started(void *index) {
    ant_atomic_add(&arrived, 1);
    while (ant_atomic_load(&arrived) < THREADS)
        ant_thread_yield();
    return index;
}

CASE(yielding_starves_no_queue) {
    in_threads(spin_until_all_have_started);
}

static ant_mutex_t mutex;
static ant_lock_t lock;
static size_t by_mutex, by_lock;

static void *count_slowly(void *index) {
    for (int i = 0; i < ROUNDS; i++) {
        if (!ant_mutex_try_lock(&mutex))
            ant_mutex_lock(&mutex);
        size_t seen = by_mutex;
        ant_thread_yield();
        by_mutex = seen + 1;
        ant_mutex_unlock(&mutex);

        ant_lock(&lock);
        seen = by_lock;
        ant_thread_yield();
        by_lock = seen + 1;
        ant_unlock(&lock);
    }
    return index;
}

CASE(mutexes_and_locks_hold_across_a_yield) {
    in_threads(count_slowly);
    CHECK(by_mutex == THREADS * ROUNDS && by_lock == THREADS * ROUNDS);
}

static ant_condition_t changed;
static uintptr_t next_up;

static void *go_backwards(void *index) {
    ant_mutex_lock(&mutex);
    while (next_up != THREADS - 1 - (uintptr_t)index)
        if ((uintptr_t)index % 2)
            ant_condition_wait(&changed, &mutex);
        else
            ant_condition_wait_until(&changed, &mutex, ant_cycles() + 3000);
    next_up++;
    ant_condition_broadcast(&changed);
    ant_mutex_unlock(&mutex);
    return index;
}

CASE(conditions_wake_and_time_out) {
    in_threads(go_backwards);
    uint64_t until = ant_cycles() + 50000;
    ant_mutex_lock(&mutex);
    CHECK(!ant_condition_wait_until(&changed, &mutex, until) && ant_cycles() >= until);
    ant_mutex_unlock(&mutex);
}

static ant_semaphore_t seats;
static ant_atomic_t seated;

static void *sit(void *index) {
    for (int i = 0; i < ROUNDS; i++) {
        ant_semaphore_wait(&seats);
        CHECK(ant_atomic_add(&seated, 1) < 2);
        ant_sleep(100);
        ant_atomic_add(&seated, (uintptr_t)-1);
        ant_semaphore_post(&seats, 1);
    }
    return index;
}

CASE(a_semaphore_counts) {
    ant_semaphore_post(&seats, 2);
    in_threads(sit);
    CHECK(ant_semaphore_try_wait(&seats) && ant_semaphore_try_wait(&seats));
    CHECK(!ant_semaphore_try_wait(&seats));
}

static ant_event_t go;
static ant_semaphore_t gone;

static void *wait_for_go(void *unused) {
    ant_event_wait(&go);
    ant_semaphore_post(&gone, 1);
    return unused;
}

CASE(an_event_frees_detached_threads) {
    for (int round = 0; round < 2; round++) {
        for (int i = 0; i < 3 * THREADS; i++)
            ant_thread_detach(start(ANT_ANY_HART, wait_for_go, 0));
        ant_sleep(20000);
        CHECK(!ant_semaphore_try_wait(&gone));
        ant_event_set(&go);
        for (int i = 0; i < 3 * THREADS; i++)
            ant_semaphore_wait(&gone);
        ant_event_clear(&go);
    }
}

static ant_atomic_t calls;

static void count_call(void *unused) {
    (void)unused;
    ant_atomic_add(&calls, 1);
}

static uintptr_t depth_below(uintptr_t n) {
    return n ? ant_join(ant_spawn(depth_below, n - 1)) + 1 : 0;
}

static void count_task(void *unused, size_t index) {
    CHECK_EQUAL(depth_below(index), index);
    count_call(unused);
}

static void *use_the_rest(void *box) {
    ant_fork(ANT_ALL_CLUSTERS, count_task, NULL, 10);
    ant_on_all(count_call, NULL);
    ant_mailbox_send(box, "x", 1);
    return ant_thread_self();
}

CASE(a_thread_forks_leads_a_team_and_sends) {
    ant_mailbox_t *box = ant_mailbox_create(ant_cluster(), 1);
    ant_thread_t *thread = start(ANT_ANY_HART, use_the_rest, (uintptr_t)box);
    CHECK(ant_thread_join(thread) == thread);
    CHECK_EQUAL(ant_mailbox_receive(box, &(char){0}, 1), 1);
    CHECK_EQUAL(count_of(&calls), 10 + ant_harts());
    CHECK(!ant_thread_create(ANT_ANY_HART, use_the_rest, NULL, SIZE_MAX / 2));
}

static ANT_PER_HART unsigned visits = 5;
static ANT_PER_CLUSTER _Alignas(64) ant_atomic_t cluster_visits;

static void visit(void *unused) {
    (void)unused;
    ant_hart_variable(visits)++;
    ant_atomic_add(&ant_cluster_variable(cluster_visits), 1);
}

CASE(a_set_of_harts_and_their_variables) {
    ant_hart_set_t set = {0};
    ant_hart_set_add(&set, 0, ant_harts());
    ant_hart_set_remove(&set, ant_harts() / 2, ant_harts() > 1);
    CHECK(ant_on_harts(&set, visit, NULL));
    size_t total = 0;
    for (unsigned hart = 0; hart < ant_harts(); hart++)
        CHECK_EQUAL(ant_hart_variable_in(visits, hart), 5 + ant_hart_set_has(&set, hart));
    for (unsigned cluster = 0; cluster < ant_clusters(); cluster++) {
        ant_atomic_t *copy = &ant_cluster_variable_in(cluster_visits, cluster);
        CHECK((uintptr_t)copy % 64 == 0 && ant_atomic_load(copy) <= ant_cluster_harts(cluster));
        total += count_of(copy);
    }
    CHECK(total == ant_hart_set_count(&set) && total == ant_harts() - (ant_harts() > 1));
}

static void note_frame(void *place) {
    *(void **)place = __builtin_frame_address(0);
    ant_thread_yield();
}

CASE(a_call_on_a_given_stack) {
    static char stack[1 << 16];
    void *frame = NULL;
    ant_call_on_stack(stack + 1, sizeof stack - 2, note_frame, &frame);
    CHECK((uintptr_t)frame - (uintptr_t)stack < sizeof stack && (uintptr_t)frame % 16 == 0);
}
