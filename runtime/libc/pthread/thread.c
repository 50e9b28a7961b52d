/* A pthread is one of Antler's threads, and its id is that thread's address. */
#include <signal.h>
#include <stdlib.h>

#include "runtime/kernel/irq/slice.h"
#include "runtime/libc/pthread/affinity.h"
#include "runtime/libc/pthread/exit.h"
#include "runtime/libc/start.h"

#pragma weak pthread_sigmask /* without it, no signal is blocked */

struct start {
    ant_thread_fn *function;
    void *argument;
    sigset_t blocked;
    ant_semaphore_t named; /* its creator has stored its id */
};

static ant_mutex_t mutex;
static ant_condition_t none_left;
static unsigned living, next_hart;
static ant_event_t main_ended;
static void *main_result;
static __thread bool is_pthread;
static __thread struct ant__cleanup *cleanups;

static __attribute__((constructor(101))) void share_streams(void) {
    ant__streams_are_shared = true;
}

/* The one with the fewest threads. `main` counts for half of one, as it mostly waits. */
static unsigned least_loaded(const __cpu_set_t *set) {
    unsigned best = ant_harts();
    hal_word_t least = UINTPTR_MAX;
    for (unsigned left = ant_harts(); left && least; left--) {
        next_hart = next_hart + 1 < ant_harts() ? next_hart + 1 : 0;
        if (set && !ant__has_hart(set, next_hart))
            continue;
        hal_word_t load =
            2 * hal_load(&ant__hart(next_hart)->run_queue.load) + (next_hart == ant_main_hart());
        if (load < least) {
            least = load;
            best = next_hart;
        }
    }
    return best;
}

unsigned ant__choose_hart(const __cpu_set_t *set) {
    ant_mutex_lock(&mutex);
    unsigned hart = least_loaded(set);
    ant_mutex_unlock(&mutex);
    return hart;
}

bool ant__is_pthread(void) {
    return is_pthread;
}

static void *enter(void *argument) {
    struct start *start = argument;
    ant_semaphore_wait(&start->named);
    struct start copy = *start;
    ant_free(start);
    is_pthread = true;
    ant__allow_preemption();
    if (pthread_sigmask)
        pthread_sigmask(SIG_SETMASK, &copy.blocked, NULL);
    ant__migration_point();
    ant__finish_pthread(copy.function(copy.argument));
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
    if (pthread_sigmask)
        pthread_sigmask(SIG_BLOCK, NULL, &start->blocked);
    const __cpu_set_t *harts = ant__affinity_for ? ant__affinity_for(attributes) : NULL;

    ant_mutex_lock(&mutex);
    unsigned hart = least_loaded(harts);
    ant_thread_t *thread =
        hart < ant_harts() ? ant_thread_create((int)hart, enter, start, attributes->__stack_size)
                           : NULL;
    living += thread != NULL;
    ant_mutex_unlock(&mutex);
    if (!thread) {
        ant_free(start);
        return hart < ant_harts() ? EAGAIN : EINVAL;
    }
    *id = (pthread_t)thread;
    ant__slice_with(hart);
    if (harts)
        ant__begin_affinity(*id, harts);
    if (attributes->__detach_state == PTHREAD_CREATE_DETACHED)
        ant_thread_detach(thread);
    ant_semaphore_post(&start->named, 1);
    return 0;
}

void ant__run_cleanups_below(uintptr_t address) {
    while (cleanups && (uintptr_t)cleanups < address)
        ant__cleanup_pop(1);
}

/* A C++ program gets the one in cxx/thread_exit.c instead. */
REPLACEABLE void pthread_exit(void *result) {
    ant__finish_pthread(result);
}

void ant__finish_pthread(void *result) {
    ant__run_cleanups_below(UINTPTR_MAX);
    if (ant__end_thread_locals)
        ant__end_thread_locals();
    if (ant__end_specifics)
        ant__end_specifics();
    if (!ant__in_thread()) {
        main_result = result;
        ant_event_set(&main_ended);
    }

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
    if (id == (pthread_t)&ant__hart(ant_main_hart())->primary)
        ant_event_wait(&main_ended);
    else if (!is_a_thread(id))
        return ESRCH;
    void *value = is_a_thread(id) ? ant_thread_join((ant_thread_t *)id) : main_result;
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
