/* Futexes, affinity and signals. It needs 4 processors. */
#include "linux.h"

#include <fenv.h>
#include <linux/futex.h>
#include <sched.h>
#include <semaphore.h>
#include <time.h>

enum { MILLISECOND = 1000000 };

static uint32_t words[2];
static atomic_int arrived;

static long futex(uint32_t *word, int operation, long value, const void *time, uint32_t *other,
                  uint32_t third) {
    return syscall(SYS_futex, word, operation | FUTEX_PRIVATE_FLAG, value, time, other, third);
}

static long nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000 * MILLISECOND + now.tv_nsec;
}

static void *wait_with_bits(void *bits) {
    CHECK(futex(words, FUTEX_WAIT_BITSET, 0, NULL, NULL, (uint32_t)(uintptr_t)bits) == 0);
    arrived++;
    return NULL;
}

/* To move them to where they are counts them. */
static void await_waiters(uint32_t *word, long count) {
    while (futex(word, FUTEX_CMP_REQUEUE, 0, (void *)100, word, 0) < count)
        usleep(100);
}

CASE(bitsets_and_requeueing) {
    pthread_t threads[6];
    for (uintptr_t i = 0; i < 6; i++)
        threads[i] = start(wait_with_bits, (void *)(i ? (uintptr_t)1 : 2));
    await_waiters(words, 6);
    CHECK_EQUAL(futex(words, FUTEX_WAKE_BITSET, 9, NULL, NULL, 4), 0);
    CHECK_EQUAL(futex(words, FUTEX_WAKE_BITSET, 9, NULL, NULL, 2), 1);
    join(threads[0]);
    FAILS(futex(words, FUTEX_CMP_REQUEUE, 1, (void *)3, words + 1, 1), EAGAIN);
    CHECK_EQUAL(futex(words, FUTEX_CMP_REQUEUE, 1, (void *)3, words + 1, 0), 4);
    CHECK_EQUAL(futex(words, FUTEX_WAKE, 9, NULL, NULL, 0), 1);
    CHECK_EQUAL(futex(words + 1, FUTEX_WAKE, 2, NULL, NULL, 0), 2);
    CHECK_EQUAL(futex(words + 1, FUTEX_WAKE, 9, NULL, NULL, 0), 1);
    for (int i = 1; i < 6; i++)
        join(threads[i]);
    CHECK_EQUAL(arrived, 6);
}

CASE(timeouts) {
    long began = nanoseconds();
    FAILS(futex(words, FUTEX_WAIT, 1, NULL, NULL, 0), EAGAIN);
    FAILS(futex(words, FUTEX_WAIT, 0, &(struct timespec){0, MILLISECOND}, NULL, 0), ETIMEDOUT);
    CHECK(nanoseconds() - began >= MILLISECOND);
    FAILS(futex(words, FUTEX_WAIT_BITSET, 0, &(struct timespec){0}, NULL, 1), ETIMEDOUT);
    FAILS(futex(words, FUTEX_WAIT, 0, &(struct timespec){0, -1}, NULL, 0), EINVAL);
    FAILS(futex((uint32_t *)((char *)words + 1), FUTEX_WAKE, 1, NULL, NULL, 0), EINVAL);
    CHECK_EQUAL(futex(words, FUTEX_WAKE, 9, NULL, NULL, 0), 0);
}

static pthread_mutex_t mutex;
static long total;

/* Timeouts race with wake-ups, and floating-point registers must survive the switches. */
static void *add_up(void *number) {
    double sum = 0;
    fesetround((uintptr_t)number % 2 ? FE_UPWARD : FE_DOWNWARD);
    for (int i = 0; i < 30; i++) {
        pthread_mutex_lock(&mutex);
        long before = total;
        sched_yield();
        total = before + 1;
        pthread_mutex_unlock(&mutex);
        futex(words, i % 3 ? FUTEX_WAIT : FUTEX_WAKE, i % 3 ? 0 : 2, &(struct timespec){0, 20000},
              NULL, 0);
        sum += (double)(uintptr_t)number;
    }
    CHECK(sum == 30.0 * (double)(uintptr_t)number);
    CHECK(fegetround() == ((uintptr_t)number % 2 ? FE_UPWARD : FE_DOWNWARD));
    return number;
}

CASE(more_threads_than_harts) {
    pthread_t threads[20];
    for (uintptr_t i = 0; i < 20; i++)
        threads[i] = start(add_up, (void *)i);
    for (uintptr_t i = 0; i < 20; i++)
        CHECK(join(threads[i]) == (void *)i);
    CHECK_EQUAL(total, 20 * 30);
}

static void *lock_and_end(void *robust) {
    return (void *)(intptr_t)pthread_mutex_lock(robust);
}

CASE(robust_mutexes) {
    pthread_mutex_t robust;
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_setrobust(&attributes, PTHREAD_MUTEX_ROBUST);
    CHECK(pthread_mutex_init(&robust, &attributes) == 0 && !join(start(lock_and_end, &robust)));
    CHECK_EQUAL(pthread_mutex_lock(&robust), EOWNERDEAD);
    CHECK(pthread_mutex_consistent(&robust) == 0 && pthread_mutex_unlock(&robust) == 0);
}

static void pin(pthread_t thread, int cpu) {
    cpu_set_t set;
    CPU_ZERO(&set);
    CPU_SET(cpu, &set);
    CHECK(pthread_setaffinity_np(thread, sizeof set, &set) == 0);
}

static void *visit_each_cpu(void *unused) {
    for (int cpu = 3; cpu >= 0; cpu--) {
        pin(pthread_self(), cpu);
        CHECK_EQUAL(sched_getcpu(), cpu);
    }
    return unused;
}

static void *await_cpu_0(void *unused) {
    while (sched_getcpu() != 0)
        continue;
    return unused;
}

CASE(affinity) {
    cpu_set_t all;
    cpu_set_t none;
    CPU_ZERO(&none);
    CHECK(sched_getaffinity(0, sizeof all, &all) == 0);
    CHECK_EQUAL(CPU_COUNT(&all), sysconf(_SC_NPROCESSORS_ONLN));
    CHECK_EQUAL(CPU_COUNT(&all), sysconf(_SC_NPROCESSORS_CONF));
    FAILS(sched_setaffinity(0, sizeof none, &none), EINVAL);
    join(start(visit_each_cpu, NULL));
    pthread_t other = start(await_cpu_0, NULL);
    pin(other, 0);
    join(other);
    visit_each_cpu(NULL);
    CHECK(sched_setaffinity(0, sizeof all, &all) == 0);
}

static atomic_long handled_by;

static void note_thread(int number, siginfo_t *info, void *context) {
    (void)context;
    CHECK(info->si_signo == number && info->si_pid == getpid());
    fesetround(FE_UPWARD);
    handled_by = gettid();
}

static void *spin_until_handled(void *unused) {
    for (arrived = 1; handled_by != gettid();)
        continue;
    CHECK(fegetround() == FE_TONEAREST);
    return unused;
}

CASE(a_signal_reaches_a_running_thread) {
    on_signal(SIGUSR1, note_thread, 0);
    arrived = 0;
    pthread_t spinner = start(spin_until_handled, NULL);
    while (!arrived)
        sched_yield();
    CHECK(pthread_kill(spinner, SIGUSR1) == 0);
    join(spinner);
}

static void *wait_once(void *unused) {
    (void)unused;
    return (void *)(intptr_t)(futex(words, FUTEX_WAIT, 0, NULL, NULL, 0) ? errno : 0);
}

CASE(a_signal_ends_or_restarts_a_wait) {
    for (int restarts = 0; restarts < 2; restarts++) {
        on_signal(SIGUSR1, note_thread, restarts * SA_RESTART);
        handled_by = 0;
        pthread_t waiter = start(wait_once, NULL);
        await_waiters(words, 1);
        CHECK(pthread_kill(waiter, SIGUSR1) == 0);
        while (!handled_by)
            sched_yield();
        await_waiters(words, restarts);
        futex(words, FUTEX_WAKE, 1, NULL, NULL, 0);
        CHECK_EQUAL((intptr_t)join(waiter), restarts ? 0 : EINTR);
    }
}

static void *await_signal(void *set) {
    int number;
    CHECK(sigwait(set, &number) == 0);
    return (void *)(intptr_t)number;
}

CASE(masks) {
    sigset_t set;
    sigset_t before;
    sigset_t pending;
    sigemptyset(&set);
    sigaddset(&set, SIGUSR1);
    on_signal(SIGUSR1, note_thread, 0);
    handled_by = 0;
    CHECK(sigprocmask(SIG_BLOCK, &set, &before) == 0 && raise(SIGUSR1) == 0 && !handled_by);
    CHECK(sigpending(&pending) == 0 && sigismember(&pending, SIGUSR1));
    FAILS(sigsuspend(&before), EINTR);
    CHECK(handled_by == gettid() && sigprocmask(SIG_BLOCK, NULL, &pending) == 0);
    CHECK(sigismember(&pending, SIGUSR1));
    pthread_t waiter = start(await_signal, &set);
    CHECK(kill(getpid(), SIGUSR1) == 0 && join(waiter) == (void *)SIGUSR1);
    CHECK(sigprocmask(SIG_SETMASK, &before, NULL) == 0 && raise(SIGCHLD) == 0);
}

static void *sleep_long(void *unused) {
    sleep(1000);
    return unused;
}

CASE(cancellation) {
    pthread_t sleeper = start(sleep_long, NULL);
    usleep(1000);
    CHECK(pthread_cancel(sleeper) == 0 && join(sleeper) == PTHREAD_CANCELED);
}

static sigjmp_buf before_overflow;

static void escape(int number, siginfo_t *info, void *context) {
    (void)number, (void)info, (void)context;
    siglongjmp(before_overflow, 1);
}

static int recurse(volatile int depth) { /* NOLINT(misc-no-recursion) */
    volatile char frame[1000] = {0};
    return depth < 0 ? 0 : recurse(depth + 1) + frame[0];
}

static void *overflow(void *unused) {
    CHECK(sigaltstack(&(stack_t){.ss_sp = map(MIB, PROT_WRITE), .ss_size = MIB}, NULL) == 0);
    on_signal(SIGSEGV, escape, SA_ONSTACK);
    CHECK(sigsetjmp(before_overflow, 1) || (recurse(0), 0));
    return unused;
}

CASE(an_overflow_is_handled_on_another_stack) {
    pthread_t thread;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, MIB / 4);
    CHECK(pthread_create(&thread, &attributes, overflow, NULL) == 0);
    join(thread);
    CHECK(pthread_getattr_np(pthread_self(), &attributes) == 0);
}
