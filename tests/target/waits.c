/* The wait queue: who is woken, deadlines, and work from any thread. */
#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <string.h>
#include <time.h>

#include "tests/target/target.h"

enum { THREADS = 6, ROUNDS = 15 };

static void in_threads(ant_thread_fn *function) {
    ant_thread_t *threads[THREADS];
    for (uintptr_t i = 0; i < THREADS; i++)
        CHECK(threads[i] = ant_thread_create((int)(i % 3 % ant_harts()), function, (void *)i, 0));
    for (uintptr_t i = 0; i < THREADS; i++)
        CHECK_EQUAL((uintptr_t)ant_thread_join(threads[i]), i);
}

static struct timespec after(uint64_t nanoseconds) {
    struct timespec time;
    clock_gettime(CLOCK_REALTIME, &time);
    nanoseconds += (uint64_t)time.tv_nsec;
    time.tv_sec += (time_t)(nanoseconds / 1000000000);
    time.tv_nsec = (long)(nanoseconds % 1000000000);
    return time;
}

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static size_t count;

/* Waiters give up at the front of the queue, in its middle and at its end. */
static void *count_with_deadlines(void *index) {
    uint64_t state = (uintptr_t)index;
    for (int i = 0; i < ROUNDS; i++) {
        struct timespec deadline = after(random_below(&state, 8000));
        int error = pthread_mutex_timedlock(&mutex, &deadline);
        CHECK(!error || error == ETIMEDOUT);
        if (error)
            pthread_mutex_lock(&mutex);
        size_t seen = count;
        ant_sleep(random_below(&state, 1000));
        count = seen + 1;
        pthread_mutex_unlock(&mutex);
    }
    return index;
}

CASE(a_mutex_outlasts_waiters_that_give_up) {
    in_threads(count_with_deadlines);
    CHECK_EQUAL(count, THREADS * ROUNDS);
    CHECK_EQUAL(pthread_mutex_destroy(&mutex), 0);
}

static sem_t tokens;

static void *take_or_give(void *index) {
    uint64_t state = (uintptr_t)index;
    for (int done = 0; done < ROUNDS;) {
        struct timespec deadline = after(random_below(&state, 4000));
        if ((uintptr_t)index % 2) {
            done += sem_timedwait(&tokens, &deadline) == 0;
        } else {
            ant_sleep(random_below(&state, 3000));
            done += sem_post(&tokens) == 0;
        }
    }
    return index;
}

CASE(a_deadline_loses_no_post) {
    int left = -1;
    sem_init(&tokens, 0, 0);
    in_threads(take_or_give);
    sem_getvalue(&tokens, &left);
    CHECK_EQUAL(left, 0);
}

static struct {
    ant_mutex_t mutex;
    ant_condition_t condition;
    uint64_t deadline;
    ant_semaphore_t go, waiting, returned;
} reused;

enum { REUSES = 40 };

static void *wait_until_the_deadline(void *unused) {
    for (int i = 0; i < REUSES; i++) {
        ant_semaphore_wait(&reused.go);
        ant_mutex_lock(&reused.mutex);
        ant_semaphore_post(&reused.waiting, 1);
        ant_condition_wait_until(&reused.condition, &reused.mutex, reused.deadline);
        ant_mutex_unlock(&reused.mutex);
        ant_semaphore_post(&reused.returned, 1);
    }
    return unused;
}

/* The broadcast comes at about the waiter's deadline. A waiter that then locks the overwritten
 * queue never returns. */
CASE(a_condition_may_be_freed_after_a_broadcast) {
    ant_thread_t *thread =
        ant_thread_create((int)ant_harts() - 1, wait_until_the_deadline, NULL, 0);
    for (uint64_t i = 0; i < REUSES; i++) {
        reused.condition = (ant_condition_t){0};
        reused.deadline = ant_cycles() + 10000;
        ant_semaphore_post(&reused.go, 1);
        ant_semaphore_wait(&reused.waiting);
        ant_mutex_lock(&reused.mutex);
        while (ant_cycles() < reused.deadline - 200 + 10 * i)
            continue;
        ant_condition_broadcast(&reused.condition);
        memset(&reused.condition, 1, sizeof reused.condition);
        ant_mutex_unlock(&reused.mutex);
        ant_semaphore_wait(&reused.returned);
    }
    ant_thread_join(thread);
}

static ant_mutex_t held;

static void *do_nothing(void *unused) {
    return unused;
}

static void *join_while_holding(void *has_it) {
    ant_mutex_lock(&held);
    ant_semaphore_post(has_it, 1);
    ant_sleep(20000);
    ant_thread_join(ant_thread_create(ANT_ANY_HART, do_nothing, NULL, 0));
    ant_mutex_unlock(&held);
    return NULL;
}

static void pass_through(void *lock) {
    ant_mutex_lock(lock);
    ant_mutex_unlock(lock);
}

CASE(a_thread_starts_though_every_hart_waits_for_a_lock) {
    ant_semaphore_t has_it = {0};
    ant_thread_t *owner = ant_thread_create(0, join_while_holding, &has_it, 0);
    ant_semaphore_wait(&has_it);
    ant_on_all(pass_through, &held);
    CHECK(!ant_thread_join(owner));
}

static uintptr_t yielding_fib(uintptr_t n) {
    if (n < 2)
        return n;
    ant_spawn_t child = ant_spawn(yielding_fib, n - 1);
    if (n % 5 == 0)
        ant_thread_yield();
    uintptr_t other = yielding_fib(n - 2);
    return ant_join(child) + other;
}

static void *spawn_fib(void *index) {
    CHECK_EQUAL(yielding_fib(12), 144);
    return index;
}

CASE(threads_on_one_hart_spawn_side_by_side) {
    in_threads(spawn_fib);
}

static ant_atomic_t has_run;

static uintptr_t mark(uintptr_t unused) {
    ant_atomic_store(&has_run, true);
    return unused;
}

static void *wait_for_a_thief(void *unused) {
    ant_spawn_t child = ant_spawn(mark, 0);
    while (!ant_atomic_load(&has_run))
        ant_sleep(1000);
    ant_join(child);
    return unused;
}

CASE(a_threads_spawn_is_stolen) {
    if (ant_harts() > 1)
        ant_thread_join(ant_thread_create(1, wait_for_a_thief, NULL, 0));
    CHECK_EQUAL(ant_atomic_load(&has_run), ant_harts() > 1);
}

static ant_atomic_t stop;
static unsigned rounds[ANT_MAX_HARTS];

static void *yield_until_stopped(void *unused) {
    while (!ant_atomic_load(&stop))
        ant_thread_yield();
    return unused;
}

static void pass_barriers(void *unused) {
    (void)unused;
    for (unsigned round = 1; round <= 3; round++) {
        rounds[ant_hart()] = round;
        ant_barrier();
        CHECK_EQUAL(rounds[(ant_hart() + 1) % ant_harts()], round);
        ant_barrier();
    }
}

/* These harts never sleep, so only a wake-up by name brings their primary threads back. */
CASE(teams_and_barriers_wake_threads_that_have_blocked) {
    ant_thread_t *first = ant_thread_create(0, yield_until_stopped, NULL, 0);
    ant_thread_t *last = ant_thread_create((int)ant_harts() - 1, yield_until_stopped, NULL, 0);
    ant_on_all(pass_barriers, NULL);
    ant_atomic_store(&stop, true);
    ant_thread_join(first);
    ant_thread_join(last);
}
