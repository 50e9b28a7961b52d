/* In each region, threads wait for about HOLD cycles in the call that the region is named after. */
#include <antler.h>
#include <omp.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>

enum { HOLD = 200000, STEP = 1000 };

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_spinlock_t spin;
static pthread_rwlock_t rwlock;
static pthread_cond_t condition = PTHREAD_COND_INITIALIZER;
static pthread_barrier_t barrier;
static sem_t semaphore;
static ant_lock_t lock;
static omp_lock_t omp_lock;
static volatile int ready;

static __attribute__((noinline)) void work(void) {
    for (uint64_t end = ant_cycles() + HOLD; ant_cycles() < end;)
        continue;
}

static void *nothing(void *unused) {
    ant_thread_exit(unused); /* a call of the program's that never returns, and is no wait */
}

static void *take_mutex(void *unused) {
    pthread_mutex_lock(&mutex); /* pthread_mutex_lock */
    pthread_mutex_unlock(&mutex);
    return unused;
}

static void *take_spin(void *unused) {
    pthread_spin_lock(&spin); /* pthread_spin_lock */
    pthread_spin_unlock(&spin);
    return unused;
}

static void *take_rwlock(void *unused) {
    pthread_rwlock_rdlock(&rwlock); /* pthread_rwlock_rdlock */
    pthread_rwlock_unlock(&rwlock);
    return unused;
}

static void *take_lock(void *unused) {
    ant_lock(&lock); /* ant_lock */
    ant_unlock(&lock);
    return unused;
}

static void *await_condition(void *unused) {
    pthread_mutex_lock(&mutex);
    while (!ready)
        pthread_cond_wait(&condition, &mutex); /* pthread_cond_wait */
    pthread_mutex_unlock(&mutex);
    return unused;
}

static void signal_condition(void) {
    pthread_mutex_lock(&mutex);
    ready = 1;
    pthread_cond_signal(&condition);
    pthread_mutex_unlock(&mutex);
}

static void *await_semaphore(void *unused) {
    sem_wait(&semaphore); /* sem_wait */
    return unused;
}

static void *await_barrier(void *unused) {
    pthread_barrier_wait(&barrier); /* pthread_barrier_wait */
    return unused;
}

static void *join(void *thread) {
    pthread_join((pthread_t)thread, NULL); /* pthread_join */
    return NULL;
}

/* A second thread comes and goes on the waiter's hart, which leaves that hart in its idle loop. */
#define SWITCHED_OUT(name, before, waiter, argument, after)                                        \
    do {                                                                                           \
        ant_region_begin(name);                                                                    \
        before;                                                                                    \
        ant_thread_t *waiting = ant_thread_create(1, waiter, argument, 0);                         \
        ant_thread_join(ant_thread_create(1, nothing, NULL, 0));                                   \
        work();                                                                                    \
        after;                                                                                     \
        ant_thread_join(waiting);                                                                  \
        ant_region_end();                                                                          \
    } while (0)

static void threads(void) {
    pthread_t other;
    pthread_spin_init(&spin, 0);
    pthread_rwlock_init(&rwlock, NULL);
    pthread_barrier_init(&barrier, NULL, 2);
    sem_init(&semaphore, 0, 0);
    SWITCHED_OUT("pthread_mutex_lock", pthread_mutex_lock(&mutex), take_mutex, NULL,
                 pthread_mutex_unlock(&mutex));
    SWITCHED_OUT("pthread_spin_lock", pthread_spin_lock(&spin), take_spin, NULL,
                 pthread_spin_unlock(&spin));
    SWITCHED_OUT("pthread_rwlock_rdlock", pthread_rwlock_wrlock(&rwlock), take_rwlock, NULL,
                 pthread_rwlock_unlock(&rwlock));
    SWITCHED_OUT("ant_lock", ant_lock(&lock), take_lock, NULL, ant_unlock(&lock));
    SWITCHED_OUT("pthread_cond_wait", ready = 0, await_condition, NULL, signal_condition());
    SWITCHED_OUT("sem_wait", ready = 0, await_semaphore, NULL, sem_post(&semaphore));
    SWITCHED_OUT("pthread_barrier_wait", ready = 0, await_barrier, NULL,
                 pthread_barrier_wait(&barrier));
    pthread_mutex_lock(&mutex);
    other = (pthread_t)ant_thread_create(0, take_mutex, NULL, 0);
    SWITCHED_OUT("pthread_join", ready = 0, join, (void *)other, pthread_mutex_unlock(&mutex));
}

static void work_if_first(void) {
    static int calls;
    if (calls++ % 2 == 0)
        work();
}

static void openmp(void) {
    omp_init_lock(&omp_lock);
    ant_region_begin("omp_set_lock");
#pragma omp parallel num_threads(2)
    {
        omp_set_lock(&omp_lock); /* omp_set_lock */
        work_if_first();
        omp_unset_lock(&omp_lock);
    }
    ant_region_end();

    ant_region_begin("GOMP_critical_start");
#pragma omp parallel num_threads(2)
#pragma omp critical
    work_if_first();
    ant_region_end();

    ant_region_begin("GOMP_loop_end");
#pragma omp parallel num_threads(2)
    {
#pragma omp barrier /* it calls the same function, under its own name */
#pragma omp for schedule(dynamic)
        for (int i = 0; i < 2; i++)
            if (i == 0)
                work();
        ready = 0;
    }
    ant_region_end();
}

/* Makes a known number of events, beyond those of an empty region. */
static void events(const char *name, int times) {
    ant_mailbox_t *box = ant_mailbox_create(0, 1);
    ant_region_begin(name);
    for (int i = 0; i < times; i++) {
        char message = 0;
        ant_free(ant_alloc(ANT_DRAM, STEP));
        ant_mailbox_send(box, &message, 1);
        ant_mailbox_receive(box, &message, 1);
        ant_lock(&lock);
        ant_unlock(&lock);
    }
    ant_region_end();
}

int main(void) {
    events("none", 0);
    events("ten", 10);
    threads();
    openmp();
    return 0;
}
