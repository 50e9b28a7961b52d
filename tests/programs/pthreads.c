/* Pthreads, C11's threads and atomics. It passes on Linux too, with -latomic. */
#include "../check.h"

#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <threads.h>

enum { THREADS = 6, TURNS = 20 };

static void on_threads(void *(*function)(void *), intptr_t count) {
    pthread_t threads[THREADS];
    void *result;
    for (intptr_t i = 0; i < count; i++)
        CHECK(pthread_create(&threads[i], NULL, function, (void *)i) == 0);
    for (intptr_t i = 0; i < count; i++)
        CHECK(pthread_join(threads[i], &result) == 0 && result == (void *)i);
}

static struct timespec soon(void) {
    struct timespec time;
    CHECK(timespec_get(&time, TIME_UTC) == TIME_UTC);
    time.tv_nsec += 1000000;
    return (struct timespec){time.tv_sec + time.tv_nsec / 1000000000, time.tv_nsec % 1000000000};
}

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static pthread_rwlock_t rwlock = PTHREAD_RWLOCK_INITIALIZER;
static pthread_once_t once = PTHREAD_ONCE_INIT;
static pthread_barrier_t barrier;
static int turn, written, beginnings;
static atomic_int serials;

static void begin(void) {
    usleep(100);
    beginnings++;
}

static void *take_turns(void *number) {
    CHECK(pthread_once(&once, begin) == 0 && beginnings == 1);
    for (int round = 0; round < TURNS; round++) {
        pthread_mutex_lock(&mutex);
        while (turn % THREADS != (intptr_t)number)
            pthread_cond_wait(&changed, &mutex);
        turn++;
        pthread_cond_broadcast(&changed);
        pthread_mutex_unlock(&mutex);

        pthread_rwlock_wrlock(&rwlock);
        int before = written;
        sched_yield();
        written = before + 1;
        pthread_rwlock_unlock(&rwlock);
        serials += pthread_barrier_wait(&barrier) == PTHREAD_BARRIER_SERIAL_THREAD;
        pthread_rwlock_rdlock(&rwlock);
        CHECK_EQUAL(written, (round + 1) * THREADS);
        pthread_barrier_wait(&barrier); /* all read at once */
        pthread_rwlock_unlock(&rwlock);
    }
    return number;
}

CASE(synchronising) {
    CHECK(pthread_barrier_init(&barrier, NULL, THREADS) == 0);
    on_threads(take_turns, THREADS);
    CHECK(serials == TURNS && pthread_barrier_destroy(&barrier) == 0);
}

static atomic_int arrived, spinners;

static void *spin(void *number) {
    for (arrived++; arrived < spinners;)
        continue;
    return number;
}

CASE(spinning_ends_with_a_hart_each) {
    long harts = sysconf(_SC_NPROCESSORS_ONLN);
    spinners = harts < THREADS ? (int)harts : THREADS;
    for (int again = 0; again < 2; again++, arrived = 0)
        on_threads(spin, spinners);
}

static pthread_key_t key;
static sem_t ended;

static void post(void *semaphore) {
    sem_post(semaphore);
}

static void *leave_early(void *unused) {
    volatile char large[200000];
    large[0] = 1;
    CHECK(!pthread_getspecific(key) && pthread_setspecific(key, &ended) == 0 && large[0]);
    CHECK(pthread_mutex_trylock(&mutex) == EBUSY);
    struct timespec deadline = soon();
    CHECK(pthread_mutex_timedlock(&mutex, &deadline) == ETIMEDOUT);
    pthread_cleanup_push(post, &ended);
    pthread_exit(unused);
    pthread_cleanup_pop(0);
}

CASE(endings_and_deadlines) {
    pthread_t thread;
    pthread_attr_t attributes;
    CHECK(pthread_key_create(&key, post) == 0 && pthread_setspecific(key, &key) == 0);
    sem_init(&ended, 0, 0);
    pthread_attr_init(&attributes);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    pthread_mutex_lock(&mutex);
    CHECK(pthread_create(&thread, &attributes, leave_early, NULL) == 0);
    CHECK(sem_wait(&ended) == 0 && sem_wait(&ended) == 0 && pthread_getspecific(key) == &key);
    struct timespec deadline = soon();
    CHECK(pthread_cond_timedwait(&changed, &mutex, &deadline) == ETIMEDOUT);
    CHECK(sem_timedwait(&ended, &deadline) == -1 && errno == ETIMEDOUT);
    CHECK(pthread_mutex_unlock(&mutex) == 0 && pthread_join(pthread_self(), NULL) == EDEADLK);
    CHECK(pthread_key_delete(key) == 0 && pthread_key_create(&key, NULL) == 0);
    CHECK(!pthread_getspecific(key));
}

static mtx_t recursive;

static int try_it(void *unused) {
    (void)unused;
    int result = mtx_trylock(&recursive);
    if (result == thrd_success)
        mtx_unlock(&recursive);
    thrd_exit(result);
}

CASE(c11) {
    CHECK(mtx_init(&recursive, mtx_plain | mtx_recursive) == thrd_success);
    CHECK(mtx_lock(&recursive) == thrd_success && mtx_trylock(&recursive) == thrd_success);
    for (int depth = 1, result; depth >= 0; depth--) {
        thrd_t thread;
        mtx_unlock(&recursive);
        CHECK(thrd_create(&thread, try_it, NULL) == thrd_success);
        CHECK(thrd_join(thread, &result) == thrd_success);
        CHECK_EQUAL(result, depth ? thrd_busy : thrd_success);
    }
}

struct triple {
    long a, b, c;
};
static _Atomic unsigned char bytes[3];
static _Atomic short half;
static _Atomic long long wide;
static _Atomic long double real;
static _Atomic struct triple triple;
static signed char legacy;

static void *count(void *number) {
    for (int i = 0; i < TURNS; i++) {
        bytes[(intptr_t)number % 3] += 7;
        half -= 3;
        wide += 1LL << 31;
        real += 0.5;
        __sync_fetch_and_sub(&legacy, 1);
        struct triple old = triple;
        while (!atomic_compare_exchange_weak(&triple, &old,
                                             ((struct triple){old.a + 1, old.b + 2, old.c + 3})))
            continue;
    }
    return number;
}

CASE(atomics_of_every_size) {
    enum { ALL = THREADS * TURNS };
    on_threads(count, THREADS);
    for (int i = 0; i < 3; i++)
        CHECK_EQUAL(bytes[i], ALL / 3 * 7 % 256);
    CHECK(half == -3 * ALL && wide == (long long)ALL << 31 && real * 2 == ALL && legacy == -ALL);
    CHECK(atomic_exchange(&triple, (struct triple){0}).c == 3L * ALL);
    unsigned char expected = 0;
    CHECK(!atomic_compare_exchange_strong(&bytes[1], &expected, 1) && expected == bytes[0]);
}

/* The test sees this line only if the halves come in order. */
static void *begin_line(void *number) {
    printf("ok one_");
    return number;
}

static __attribute__((destructor)) void end_line(void) {
    printf("and ");
    on_threads(begin_line, 1);
    printf("stdout\n");
}
