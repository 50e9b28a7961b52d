/* Faults of programs that use only ISO C and POSIX. */
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "corpus.h"

enum { THREADS = 4 };

static volatile long shared, cells[THREADS];
static pthread_mutex_t mutexes[3];

static void on_threads(void *(*function)(void *), long count) {
    pthread_t threads[THREADS];
    for (long i = 0; i < count; i++)
        pthread_create(&threads[i], NULL, function, (void *)i);
    for (long i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
}

static void *check_then_lock(void *unused) {
    if (faulty)
        USE(shared); /* race: read_outside_the_mutex */
    pthread_mutex_lock(mutexes);
    shared++;
    pthread_mutex_unlock(mutexes);
    return unused;
}

PROGRAM(read_outside_the_mutex) {
    on_threads(check_then_lock, THREADS);
}

static void *print_and_count(void *me) {
    fputs("", stdout);
    free(malloc(100));
    cells[faulty ? 0 : (long)me]++; /* race: the_librarys_locks_order_nothing */
    fputs("", stdout);
    return NULL;
}

PROGRAM(the_librarys_locks_order_nothing) {
    on_threads(print_and_count, THREADS);
}

static void *write_shared(void *unused) {
    shared = 1;
    return unused;
}

PROGRAM(result_before_join) {
    pthread_t thread;
    pthread_create(&thread, NULL, write_shared, NULL);
    if (!faulty)
        pthread_join(thread, NULL);
    USE(shared); /* race: result_before_join */
    if (faulty)
        pthread_join(thread, NULL);
}

static void *read_index(void *index) {
    USE(*(volatile long *)index); /* race: address_of_the_loops_index */
    return NULL;
}

PROGRAM(address_of_the_loops_index) {
    pthread_t threads[THREADS];
    volatile long indices[THREADS];
    for (long i = 0; i < THREADS; i++) {
        volatile long *index = &indices[faulty ? 0 : i];
        *index = i;
        pthread_create(&threads[i], NULL, read_index, (void *)index);
    }
    for (long i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
}

static void *write_under_rwlock(void *unused) {
    static pthread_rwlock_t lock = PTHREAD_RWLOCK_INITIALIZER;
    (faulty ? pthread_rwlock_rdlock : pthread_rwlock_wrlock)(&lock);
    shared++; /* race: write_under_a_read_lock */
    pthread_rwlock_unlock(&lock);
    pthread_rwlock_rdlock(&lock);
    USE(faulty ? 0 : shared);
    pthread_rwlock_unlock(&lock);
    return unused;
}

PROGRAM(write_under_a_read_lock) {
    on_threads(write_under_rwlock, THREADS);
}

static void *hand_over(void *me) {
    static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
    static volatile bool is_ready;
    if (me && !faulty)
        shared = 1;
    pthread_mutex_lock(mutexes);
    is_ready |= me != NULL;
    pthread_cond_signal(&changed);
    while (!is_ready)
        pthread_cond_wait(&changed, mutexes);
    pthread_mutex_unlock(mutexes);
    if (me && faulty)
        shared = 1; /* race: written_after_the_signal */
    USE(shared);
    return NULL;
}

PROGRAM(written_after_the_signal) {
    on_threads(hand_over, 2);
}

static void initialise(void) {
    shared = 7; /* race: lazy_start_without_once */
}

static void *start_lazily(void *unused) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!faulty)
        pthread_once(&once, initialise);
    else if (shared != 7)
        initialise();
    USE(shared);
    return unused;
}

PROGRAM(lazy_start_without_once) {
    on_threads(start_lazily, THREADS);
}

static sem_t room;

static void *use_room(void *unused) {
    sem_wait(&room);
    shared++; /* race: semaphore_admits_two */
    for (int i = 0; i < 20000; i++)
        USE(i);
    sem_post(&room);
    return unused;
}

PROGRAM(semaphore_admits_two) {
    sem_init(&room, 0, faulty ? 2 : 1);
    on_threads(use_room, THREADS);
}

static pthread_barrier_t barrier;

static void *read_neighbour(void *me) {
    if (faulty)
        pthread_barrier_wait(&barrier);
    cells[(long)me] = 1; /* race: barrier_too_early */
    if (!faulty)
        pthread_barrier_wait(&barrier);
    USE(cells[((long)me + 1) % THREADS]);
    return NULL;
}

PROGRAM(barrier_too_early) {
    pthread_barrier_init(&barrier, NULL, THREADS);
    on_threads(read_neighbour, THREADS);
}

static void *fill(void *me) {
    static char text[400];
    memset(text + 100 * (long)me, 1, 100 + faulty); /* race: overlapping_memsets */
    USE(text);
    return NULL;
}

PROGRAM(overlapping_memsets) {
    on_threads(fill, 3);
}

static void *lock_in_a_ring(void *me) {
    long first = (long)me;
    long second = (first + 1) % 3;
    pthread_mutex_lock(&mutexes[faulty || first < second ? first : second]);
    pthread_mutex_lock(&mutexes[faulty || first < second ? second : first]); /* lock_order: ring */
    pthread_mutex_unlock(&mutexes[first]);
    pthread_mutex_unlock(&mutexes[second]);
    return NULL;
}

PROGRAM(ring) {
    for (long i = 0; i < 3; i++)
        lock_in_a_ring((void *)i);
}

/* ---- Atomics ---- */

static void *publish_loosely(void *me) {
    static atomic_int flag;
    if (me) {
        shared = 1;
        if (faulty)
            atomic_store_explicit(&flag, 1, memory_order_relaxed);
        else
            atomic_store_explicit(&flag, 1, memory_order_release);
        return NULL;
    }
    while (!atomic_load_explicit(&flag, memory_order_acquire))
        continue;
    USE(shared); /* missing_release: flag_without_release */
    return NULL;
}

PROGRAM(flag_without_release) {
    on_threads(publish_loosely, 2);
}

static void *read_loosely(void *me) {
    static atomic_int flag;
    if (me) {
        shared = 1;
        atomic_thread_fence(memory_order_release);
        atomic_store_explicit(&flag, 1, memory_order_relaxed);
        return NULL;
    }
    while (!atomic_load_explicit(&flag, memory_order_relaxed))
        continue;
    if (!faulty)
        atomic_thread_fence(memory_order_acquire);
    USE(shared); /* missing_acquire: flag_without_acquire */
    return NULL;
}

PROGRAM(flag_without_acquire) {
    on_threads(read_loosely, 2);
}

static void *use_own_lock(void *unused) {
    static atomic_int lock;
    while (atomic_exchange_explicit(&lock, 1, memory_order_acquire))
        continue;
    shared++; /* missing_release: own_lock_without_release */
    if (faulty)
        atomic_store_explicit(&lock, 0, memory_order_relaxed);
    else
        atomic_store(&lock, 0);
    return unused;
}

PROGRAM(own_lock_without_release) {
    on_threads(use_own_lock, 2);
}

static void *reset_or_add(void *me) {
    static long total;
    if (me && faulty)
        *(volatile long *)&total = 0; /* race: plain_store_to_an_atomic */
    else
        __atomic_fetch_add(&total, 1, __ATOMIC_RELAXED);
    return NULL;
}

PROGRAM(plain_store_to_an_atomic) {
    on_threads(reset_or_add, 2);
}

/* ---- malloc ---- */

static char *volatile block;

static void *read_block(void *unused) {
    USE(block[8]);
    return unused;
}

/* NOLINTBEGIN(clang-analyzer-unix.Malloc): these are the faults */
PROGRAM(freed_while_in_use) {
    pthread_t thread;
    block = calloc(1, 64);
    pthread_create(&thread, NULL, read_block, NULL);
    for (int i = 0; i < 50000; i++)
        USE(i);
    if (faulty)
        free(block); /* race: freed_while_in_use */
    pthread_join(thread, NULL);
    if (!faulty)
        free(block);
}

PROGRAM(malloc_after_free) {
    block = malloc(40);
    if (faulty)
        free(block);
    USE(block[20]); /* use_after_free: malloc_after_free */
    if (!faulty)
        free(block);
}

PROGRAM(old_pointer_after_realloc) {
    char *volatile old = malloc(40);
    block = realloc(old, 400000);
    USE((faulty ? old : block)[20]); /* use_after_free: old_pointer_after_realloc */
    free(block);
}

PROGRAM(no_room_for_the_terminator) {
    const char *volatile word = "sixteen  letters";
    block = malloc(strlen(word) + !faulty);
    memcpy(block, word, strlen(word) + 1); /* overrun: no_room_for_the_terminator */
    USE(strlen(block));
    free(block);
}

PROGRAM(one_past_a_large_array) {
    volatile int *array = calloc(100000, sizeof *array);
    USE(array[99999 + faulty]); /* overrun: one_past_a_large_array */
    free((void *)array);
}

PROGRAM(malloc_freed_twice) {
    block = malloc(24);
    free(block);
    free(faulty ? block : NULL); /* double_free: malloc_freed_twice */
}

PROGRAM(last_pointer_lost) {
    static void **volatile kept;
    kept = malloc(16);
    *kept = malloc(3000); /* leak: last_pointer_lost */
    if (faulty)
        *(void *volatile *)kept = NULL;
}
/* NOLINTEND(clang-analyzer-unix.Malloc) */
