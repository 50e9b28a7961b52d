/* What ISO C and POSIX promise of numbers, signals, threads and memory, where newlib alone is
 * silently wrong. It passes on Linux too. */
#define _GNU_SOURCE
#include "../check.h"

#include <complex.h>
#include <errno.h>
#include <fenv.h>
#include <float.h>
#include <limits.h>
#include <locale.h>
#include <math.h>
#include <pthread.h>
#include <semaphore.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/mman.h>
#include <threads.h>
#include <uchar.h>
#include <wchar.h>

/* Keeps the compiler from working a result out. */
#define RUN_TIME(x) (*(volatile __typeof__(x) *)&(__typeof__(x)){x})

static void *in_a_thread(void *(*function)(void *), const pthread_attr_t *attributes) {
    pthread_t id;
    void *result;
    CHECK(!pthread_create(&id, attributes, function, NULL) && !pthread_join(id, &result));
    return result;
}

CASE(numbers_and_text) {
    char text[80];
    long double third = 0;
    float tie = 0;
    double back = 0;
    CHECK(strtold("0.1", NULL) == 0.1L && wcstold(L" 1e4000", NULL) == 1e4000L);
    CHECK(strtof("16777217.0000000001", NULL) == 16777218 && atof("0x1.8p1") == 3);
    CHECK(wcstof(L"16777217.0000000001", NULL) == 16777218);
    snprintf(text, sizeof text, "%.40Lg %a %% %ls", RUN_TIME(1.0L) / 3, 41.75, L"wide");
    CHECK(sscanf(text, "%Lf%la%% wid%c", &third, &back, text) == 3 && *text == 'e');
    CHECK(third == 1.0L / 3 && back == 41.75);
    CHECK(sscanf("16777217.0000000001", "%f", &tie) == 1 && tie == 16777218);
    snprintf(text, sizeof text, "%.60f", RUN_TIME(0.1));
    CHECK(!strcmp(text, "0.100000000000000005551115123125782702118158340454101562500000"));
}

CASE(unicode) {
    mbstate_t state = {0};
    char16_t pair[2];
    char text[8] = "";
    CHECK(setlocale(LC_CTYPE, "C.UTF-8") && MB_LEN_MAX >= MB_CUR_MAX);
    CHECK(mbrtoc16(pair, "\U0001f98c", 4, &state) == 4 && pair[0] == 0xd83e);
    CHECK(mbrtoc16(pair + 1, "", 1, &state) == (size_t)-3 && pair[1] == 0xdd8c);
    CHECK(!c16rtomb(text, pair[0], &state) && c16rtomb(text, pair[1], &state) == 4);
    CHECK(!strcmp(text, "\U0001f98c") && snprintf(text, sizeof text, "%ls", L"\u20ac") == 3);
    setlocale(LC_CTYPE, "C");
}

#ifndef __riscv_float_abi_soft /* such a board has newlib's libm, and only one rounding mode */
static int is(double complex z, double real, double imaginary) {
    return fabs(creal(z) - real) < 1e-15 && fabs(cimag(z) - imaginary) < 1e-15;
}

CASE(special_values) {
    CHECK(isnan(pow(RUN_TIME(-1.0), NAN)) && isnan(tgamma(RUN_TIME(-HUGE_VAL))));
    CHECK(tgamma(RUN_TIME(11.0)) == 3628800 && lgamma(RUN_TIME(-0.5)) > 0 && signgam == -1);
    CHECK(is(csqrt(RUN_TIME(CMPLX(-9, -0.0))), 0, -3) && is(ctanh(RUN_TIME(CMPLX(500, 1))), 1, 0));
    CHECK(is(casin(RUN_TIME(CMPLX(2, -0.0))), M_PI_2, -1.3169578969248166));
    CHECK(is(catanh(RUN_TIME(CMPLX(INFINITY, 1))), 0, M_PI_2));
    CHECK(isfinite(creal(clog(RUN_TIME(CMPLX(DBL_MAX, DBL_MAX))))));
    CHECK(fabsl(logl(expl(RUN_TIME(1.0L) / 3)) - 1.0L / 3) < 4 * LDBL_EPSILON);
}

CASE(libm_and_errno) {
    errno = 0;
    CHECK(isnan(log(RUN_TIME(-1.0))) && errno == EDOM);
    CHECK(isinf(exp(RUN_TIME(1e3))) && !fopen("/missing", "r") && errno == ENOENT);
    CHECK(isinf(ldexp(RUN_TIME(1.0), 5000)) && errno == ERANGE);
}

static void *rounding_mode(void *unused) {
    (void)unused;
    return (void *)(intptr_t)fegetround();
}

CASE(rounding_modes) {
    char text[8];
    long (*volatile to_long)(double) = lrint;
    int in_openmp = 0;
    fesetround(FE_UPWARD);
    CHECK(to_long(0.2) == 1 && (intptr_t)in_a_thread(rounding_mode, NULL) == FE_UPWARD);
    CHECK(snprintf(text, sizeof text, "%.1f", RUN_TIME(0.21)) && !strcmp(text, "0.3"));
#pragma omp parallel num_threads(3) reduction(+ : in_openmp)
    in_openmp += fegetround() == FE_UPWARD;
    CHECK(!fesetenv(FE_DFL_ENV) && fegetround() == FE_TONEAREST);
    CHECK_EQUAL(in_openmp, 3);
}
#endif

static volatile sig_atomic_t caught;
static sigjmp_buf back;

static void count(int number) {
    caught += number == SIGUSR1;
}

static void leave(int number, siginfo_t *information, void *context) {
    (void)context;
    siglongjmp(back, number == information->si_signo);
}

static void *raise_one(void *unused) {
    CHECK(!raise(SIGUSR1));
    return unused;
}

CASE(signals) {
    sigset_t set;
    CHECK(signal(SIGUSR1, count) == SIG_DFL && signal(SIGKILL, count) == SIG_ERR);
    in_a_thread(raise_one, NULL);
    CHECK(!raise(SIGUSR1) && !kill(getpid(), SIGUSR1) && !raise(SIGCHLD) && caught == 3);

    sigemptyset(&set);
    sigaddset(&set, SIGUSR1);
    CHECK(!sigprocmask(SIG_BLOCK, &set, NULL) && !raise(SIGUSR1));
    in_a_thread(raise_one, NULL); /* which inherits the mask */
    CHECK(caught == 3 && !sigprocmask(SIG_UNBLOCK, &set, NULL) && caught == 4);

    CHECK(!sigaction(SIGABRT, &(struct sigaction){.sa_sigaction = leave, .sa_flags = SA_SIGINFO},
                     NULL));
    for (volatile int i = 0; i < 2; i++) /* the second time only if the mask came back */
        if (!sigsetjmp(back, 1))
            abort();
    signal(SIGABRT, SIG_DFL);
}

static pthread_rwlock_t shared = PTHREAD_RWLOCK_INITIALIZER;
static const struct timespec long_ago = {-1, 0};

static struct timespec soon(clockid_t clock) {
    struct timespec time;
    clock_gettime(clock, &time);
    time.tv_nsec += 1000000;
    return (struct timespec){time.tv_sec + time.tv_nsec / 1000000000, time.tv_nsec % 1000000000};
}

static void *read_but_not_write(void *unused) {
    struct timespec deadline = soon(CLOCK_MONOTONIC);
    struct timespec now;
    CHECK_EQUAL(pthread_rwlock_clockwrlock(&shared, CLOCK_MONOTONIC, &deadline), ETIMEDOUT);
    clock_gettime(CLOCK_MONOTONIC, &now);
    CHECK(now.tv_sec > deadline.tv_sec || now.tv_nsec >= deadline.tv_nsec);
    CHECK_EQUAL(pthread_rwlock_timedwrlock(&shared, &long_ago), ETIMEDOUT);
    CHECK(!pthread_rwlock_timedrdlock(&shared, &long_ago) && !pthread_rwlock_unlock(&shared));
    return unused;
}

CASE(deadlines) {
    pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    pthread_cond_t condition = PTHREAD_COND_INITIALIZER;
    sem_t semaphore;
    CHECK(!pthread_rwlock_rdlock(&shared) && !in_a_thread(read_but_not_write, NULL));
    CHECK(!pthread_mutex_lock(&mutex) && pthread_mutex_timedlock(&mutex, &long_ago) == ETIMEDOUT);
    CHECK_EQUAL(pthread_cond_timedwait(&condition, &mutex, &long_ago), ETIMEDOUT);
    CHECK(!sem_init(&semaphore, 0, 0) && sem_timedwait(&semaphore, &long_ago) &&
          errno == ETIMEDOUT);
    CHECK(nanosleep(&long_ago, NULL) && errno == EINVAL);
}

CASE(attribute_objects) {
    pthread_barrierattr_t of_barrier;
    pthread_rwlockattr_t of_lock;
    pthread_condattr_t of_condition;
    pthread_barrier_t barrier;
    clockid_t clock;
    int value;
    CHECK(!pthread_barrierattr_init(&of_barrier) &&
          !pthread_barrier_init(&barrier, &of_barrier, 1));
    CHECK(pthread_barrierattr_setpshared(&of_barrier, 9) == EINVAL);
    CHECK(!pthread_rwlockattr_init(&of_lock));
    CHECK(!pthread_rwlockattr_setpshared(&of_lock, PTHREAD_PROCESS_SHARED));
    CHECK(!pthread_rwlockattr_getpshared(&of_lock, &value) && value == PTHREAD_PROCESS_SHARED);
    CHECK(!pthread_condattr_init(&of_condition));
    CHECK(pthread_condattr_setclock(&of_condition, CLOCK_THREAD_CPUTIME_ID) == EINVAL);
    CHECK(!pthread_condattr_getclock(&of_condition, &clock) && clock == CLOCK_REALTIME);
}

static cpu_set_t only(int cpu) {
    cpu_set_t set;
    CPU_ZERO(&set);
    CPU_SET(cpu, &set);
    return set;
}

static void *own_cpu(void *unused) {
    (void)unused;
    return (void *)(intptr_t)sched_getcpu();
}

static void *visit_all(void *unused) {
    for (int i = 0, cpus = (int)sysconf(_SC_NPROCESSORS_ONLN); i < 5 * cpus; i++) {
        cpu_set_t set = only(i % cpus);
        void *block = malloc(24);
        CHECK(!sched_setaffinity(0, sizeof set, &set) && sched_getcpu() == i % cpus);
        free(block);
        CHECK_EQUAL((intptr_t)in_a_thread(own_cpu, NULL), i % cpus);
    }
    return unused;
}

static void *own_cpu_after_a_wait(void *semaphore) {
    sem_wait(semaphore);
    return own_cpu(NULL);
}

CASE(affinity) {
    int last = (int)sysconf(_SC_NPROCESSORS_ONLN) - 1;
    cpu_set_t set;
    pthread_t ids[4];
    CHECK(!sched_getaffinity(0, sizeof set, &set) && CPU_COUNT(&set) == last + 1);
    for (int i = 0; i < 4; i++)
        CHECK(!pthread_create(&ids[i], NULL, visit_all, NULL));
    for (int i = 0; i < 4; i++)
        CHECK(!pthread_join(ids[i], NULL));

    pthread_attr_t attributes;
    set = only(last);
    CHECK(!pthread_attr_init(&attributes));
    CHECK(!pthread_attr_setaffinity_np(&attributes, sizeof set, &set));
    CHECK_EQUAL((intptr_t)in_a_thread(own_cpu, &attributes), last);

    sem_t semaphore;
    void *cpu;
    set = only(0);
    sem_init(&semaphore, 0, 0);
    CHECK(!pthread_create(ids, &attributes, own_cpu_after_a_wait, &semaphore));
    CHECK(!pthread_setaffinity_np(*ids, sizeof set, &set) && !sem_post(&semaphore));
    CHECK(!pthread_join(*ids, &cpu) && cpu == 0);
    set = only(CPU_SETSIZE - 1);
    CHECK(sched_setaffinity(0, sizeof set, &set) && errno == EINVAL);
}

CASE(anonymous_mappings) {
    enum { PAGE = 4096, BOTH = PROT_READ | PROT_WRITE, FLAGS = MAP_PRIVATE | MAP_ANONYMOUS };
    for (int i = 0; i < 3; i++) {
        char *pages = mmap(NULL, 3 * PAGE - 1, BOTH, FLAGS, -1, 0);
        CHECK(pages != MAP_FAILED && (uintptr_t)pages % PAGE == 0 && !pages[3 * PAGE - 1]);
        memset(pages, 1, 3 * PAGE);
        CHECK(!munmap(pages, PAGE) && !munmap(pages, PAGE) && !munmap(pages, PAGE));
        free(calloc(1, 3 * PAGE));
        CHECK(!madvise(pages + PAGE, PAGE, MADV_DONTNEED) && !pages[PAGE] && pages[2 * PAGE]);
        CHECK(mmap(pages + 2 * PAGE, 1, BOTH, FLAGS | MAP_FIXED, -1, 0) == pages + 2 * PAGE);
        CHECK(!pages[2 * PAGE] && !munmap(pages + PAGE, 2 * PAGE));
    }
    CHECK(mmap(NULL, 0, BOTH, FLAGS, -1, 0) == MAP_FAILED && errno == EINVAL);
    CHECK(mmap(NULL, SIZE_MAX - 9, BOTH, FLAGS, -1, 0) == MAP_FAILED && errno == ENOMEM);
}

_Bool GOMP_loop_doacross_static_start(unsigned, long *, long, long *, long *);
void GOMP_loop_end(void);

/* The calls that GCC makes for `ordered(5)`. It never sets the counts after an empty loop's. */
CASE(an_empty_ordered_nest) {
#pragma omp parallel num_threads(1)
    {
        long counts[] = {8, 0, -1, -1, -1};
        long first;
        long end;
        CHECK(GOMP_loop_doacross_static_start(5, counts, 0, &first, &end) && end - first == 8);
        GOMP_loop_end();
    }
}
