/* A pthread is one of Antler's threads, and its id is that thread's address. */
#include <pthread.h>
#include <stdlib.h>

#include "runtime/kernel/options.h"
#include "runtime/libc/libc.h"
#include "runtime/libc/start.h"
#include "runtime/memory/heap.h"

enum { USUAL_STACK = 8 << 20, STACKS_IN_DRAM = 2048 };

struct start {
    ant_thread_fn *function;
    void *argument;
    ant_semaphore_t named; /* its creator has stored its id */
};

static ant_mutex_t mutex;
static ant_condition_t none_left;
static unsigned living, next_hart;
static __thread bool is_pthread;
static __thread struct ant__cleanup *cleanups;

static __attribute__((constructor(101))) void share_streams(void) {
    ant__streams_are_shared = true;
}

/* The one with the fewest threads, for nothing pre-empts a thread that spins. `main` counts for
 * half of one, as it mostly waits. */
static unsigned choose_hart(void) {
    unsigned best = 0;
    hal_word_t least = UINTPTR_MAX;
    for (unsigned left = ant_harts(); left && least; left--) {
        next_hart = next_hart + 1 < ant_harts() ? next_hart + 1 : 0;
        hal_word_t load =
            2 * hal_load(&ant__hart(next_hart)->run_queue.load) + (next_hart == ant_main_hart());
        if (load < least) {
            least = load;
            best = next_hart;
        }
    }
    return best;
}

static void *enter(void *argument) {
    struct start *start = argument;
    ant_semaphore_wait(&start->named);
    struct start copy = *start;
    ant_free(start);
    is_pthread = true;
    pthread_exit(copy.function(copy.argument));
}

int pthread_create(pthread_t *id, const pthread_attr_t *attributes, void *(*function)(void *),
                   void *argument) {
    pthread_attr_t usual;
    pthread_attr_init(&usual);
    attributes = attributes ? attributes : &usual;
    struct start *start = ant_alloc(ANT_DRAM, sizeof *start);
    if (!start)
        return EAGAIN;
    *start = (struct start){.function = function, .argument = argument};

    ant_mutex_lock(&mutex);
    ant_thread_t *thread =
        ant_thread_create((int)choose_hart(), enter, start, attributes->__stack_size);
    living += thread != NULL;
    ant_mutex_unlock(&mutex);
    if (!thread) {
        ant_free(start);
        return EAGAIN;
    }
    *id = (pthread_t)thread;
    if (attributes->__detach_state == PTHREAD_CREATE_DETACHED)
        ant_thread_detach(thread);
    ant_semaphore_post(&start->named, 1);
    return 0;
}

void pthread_exit(void *result) {
    while (cleanups)
        ant__cleanup_pop(1);
    if (ant__end_thread_locals)
        ant__end_thread_locals();
    if (ant__end_specifics)
        ant__end_specifics();

    ant_mutex_lock(&mutex);
    if (is_pthread && !--living)
        ant_condition_broadcast(&none_left);
    while (!ant__in_thread() && living)
        ant_condition_wait(&none_left, &mutex);
    ant_mutex_unlock(&mutex);
    if (!ant__in_thread())
        exit(0);
    ant_thread_exit(result);
}

static bool is_a_thread(pthread_t id) {
    return id && !ant__is_primary((const struct ant__thread *)id);
}

int pthread_join(pthread_t id, void **result) {
    if (id == pthread_self())
        return EDEADLK;
    if (!is_a_thread(id))
        return ESRCH;
    void *value = ant_thread_join((ant_thread_t *)id);
    if (result)
        *result = value;
    return 0;
}

int pthread_detach(pthread_t id) {
    if (is_a_thread(id))
        ant_thread_detach((ant_thread_t *)id);
    return id ? 0 : ESRCH;
}

void ant__cleanup_push(struct ant__cleanup *cleanup, void (*function)(void *), void *argument) {
    *cleanup = (struct ant__cleanup){cleanups, function, argument};
    cleanups = cleanup;
}

void ant__cleanup_pop(int execute) {
    const struct ant__cleanup *cleanup = cleanups;
    cleanups = cleanup->__outer;
    if (execute)
        cleanup->__function(cleanup->__argument);
}

int pthread_attr_init(pthread_attr_t *attributes) {
    size_t size = ant__dram_heap->size / STACKS_IN_DRAM & -(size_t)1024;
    size = size < USUAL_STACK ? size : USUAL_STACK;
    *attributes = (pthread_attr_t){size > ant__options.stack ? size : ant__options.stack,
                                   PTHREAD_CREATE_JOINABLE};
    return 0;
}

int pthread_attr_destroy(pthread_attr_t *attributes) {
    (void)attributes;
    return 0;
}

int pthread_attr_setstacksize(pthread_attr_t *attributes, size_t size) {
    if (size < PTHREAD_STACK_MIN)
        return EINVAL;
    attributes->__stack_size = size;
    return 0;
}

int pthread_attr_getstacksize(const pthread_attr_t *attributes, size_t *size) {
    *size = attributes->__stack_size;
    return 0;
}

int pthread_attr_setdetachstate(pthread_attr_t *attributes, int state) {
    if (state != PTHREAD_CREATE_JOINABLE && state != PTHREAD_CREATE_DETACHED)
        return EINVAL;
    attributes->__detach_state = state;
    return 0;
}

int pthread_attr_getdetachstate(const pthread_attr_t *attributes, int *state) {
    *state = attributes->__detach_state;
    return 0;
}

int pthread_attr_setscope(pthread_attr_t *attributes, int scope) {
    (void)attributes;
    return scope == PTHREAD_SCOPE_SYSTEM ? 0 : ENOTSUP;
}
