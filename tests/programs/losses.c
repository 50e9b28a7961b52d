/* Small programs that each lose cycles for one reason. The argument names one. */
#include <antler.h>
#include <omp.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NOT_INLINED __attribute__((noipa)) /* NOLINT(clang-diagnostic-unknown-attributes) */
/* Takes a known time, and no memory. */
#define WORK(rounds)                                                                               \
    for (long i_ = (rounds); i_; i_--)                                                             \
    __asm__ volatile("")

enum { ROUNDS = 40000, MAX_THREADS = 64 };

static NOT_INLINED void set_up(void) {
    WORK(4 * ROUNDS); /* the serial code */
}

static NOT_INLINED void solve(void) {
#pragma omp parallel
    WORK(8 * ROUNDS / omp_get_num_threads());
}

static void serial(void) {
    set_up();
    solve();
    set_up();
    solve();
}

static void imbalance(void) {
#pragma omp parallel /* the uneven region */
    WORK(omp_get_thread_num() == 1 ? 8 * ROUNDS : 2 * ROUNDS);
}

static void locks(void) {
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
#pragma omp parallel
    for (int i = 0; i < 20; i++) {
        pthread_mutex_lock(&mutex); /* the hot lock */
        WORK(2000);
        pthread_mutex_unlock(&mutex);
    }
}

static void sharing(void) {
    static volatile int counts[MAX_THREADS];
#pragma omp parallel
    for (int i = 0, me = omp_get_thread_num(); i < 5000; i++)
        counts[me]++; /* the shared line */
}

static void stream(void) {
    static volatile long array[1 << 20];
#pragma omp parallel for
    for (int i = 0; i < 1 << 20; i += 8)
        (void)array[i]; /* the stream */
}

static void tasks(void) {
#pragma omp parallel
#pragma omp single
    for (int i = 0; i < 3000; i++) {
#pragma omp task /* the tiny tasks */
        WORK(1);
    }
}

static void regions(void) {
    for (int i = 0; i < 1000; i++) {
#pragma omp parallel /* the tiny regions */
        WORK(1);
    }
}

static void spin(void) {
    static volatile bool done;
#pragma omp parallel
    if (omp_get_thread_num() == 0) {
        WORK(8 * ROUNDS);
        done = true;
    } else {
        while (!done) /* the spin */
            continue;
    }
}

/* ---- The same work as serial(), by other means ---- */

static pthread_barrier_t barrier;

static void *pool_worker(void *unused) {
    for (int i = 0; i < 2; i++) {
        pthread_barrier_wait(&barrier);
        WORK(2 * ROUNDS);
        pthread_barrier_wait(&barrier);
    }
    return unused;
}

static void pool(void) {
    pthread_t threads[4];
    pthread_barrier_init(&barrier, NULL, 5);
    for (int i = 0; i < 4; i++)
        pthread_create(&threads[i], NULL, pool_worker, NULL);
    for (int i = 0; i < 2; i++) {
        set_up();
        pthread_barrier_wait(&barrier);
        pthread_barrier_wait(&barrier);
    }
    for (int i = 0; i < 4; i++)
        pthread_join(threads[i], NULL);
}

static NOT_INLINED void *quarter(void *unused) {
    WORK(2 * ROUNDS);
    return unused;
}

static void threads(void) {
    pthread_t others[3];
    for (int round = 0; round < 2; round++) {
        set_up();
        for (int i = 0; i < 3; i++)
            pthread_create(&others[i], NULL, quarter, NULL);
        quarter(NULL);
        for (int i = 0; i < 3; i++)
            pthread_join(others[i], NULL);
    }
}

static void share(void *unused) {
    (void)unused;
    WORK(8 * ROUNDS / ant_harts());
}

static void share_by_index(void *unused, size_t index) {
    (void)index;
    share(unused);
}

static void forks(void) {
    set_up();
    ant_on_all(share, NULL);
    set_up();
    ant_fork(ANT_ALL_CLUSTERS, share_by_index, NULL, ant_harts());
}

/* ---- Calls that are hard to follow ---- */

static jmp_buf inside, outside;

static NOT_INLINED void jump(jmp_buf to) {
    longjmp(to, 1);
}

static NOT_INLINED void recurse(int depth) {
    WORK(ROUNDS);
    if (depth)
        recurse(depth - 1);
    WORK(ROUNDS);
}

static NOT_INLINED void tail_call(void) {
    set_up();
}

static NOT_INLINED void jumps(void) {
    if (!setjmp(inside))
        jump(inside);
    set_up();
    jump(outside);
}

static inline __attribute__((always_inline)) void inlined(void) {
    WORK(ROUNDS);
}

static void calls(void) {
    recurse(1);
    tail_call();
    if (!setjmp(outside))
        jumps();
    inlined();
}

static void marked(void) {
    set_up();
    ant_region_begin("outer");
    solve();
    ant_region_begin("inner");
    solve();
    ant_region_end();
    ant_region_end();
}

static NOT_INLINED void endless(void) {
    puts("running");
#pragma omp parallel
    for (;;)
        WORK(ROUNDS); /* for ever */
}

static void input(void) {
    solve();
    puts("running");
    getchar();
}

static void trap(void) {
    solve();
    abort();
}

int main(int argc, char **argv) {
#define CASE(name)                                                                                 \
    { #name, name }
    static const struct {
        const char *name;
        void (*run)(void);
    } cases[] = {CASE(serial), CASE(imbalance), CASE(locks),   CASE(sharing),
                 CASE(stream), CASE(tasks),     CASE(regions), CASE(spin),
                 CASE(pool),   CASE(threads),   CASE(forks),   CASE(calls),
                 CASE(marked), CASE(endless),   CASE(input),   CASE(trap)};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        if (argc > 1 && strcmp(argv[1], cases[i].name) == 0)
            cases[i].run();
    return 0;
}
