/* C11's threads, as pthreads by other names. */
#include <pthread.h>
#include <stdlib.h>
#include <threads.h>

#include "runtime/libc/libc.h"

struct call {
    thrd_start_t function;
    void *argument;
};

static int outcome(int error) {
    switch (error) {
    case 0:
        return thrd_success;
    case EBUSY:
        return thrd_busy;
    case ETIMEDOUT:
        return thrd_timedout;
    case EAGAIN:
    case ENOMEM:
        return thrd_nomem;
    default:
        return thrd_error;
    }
}

static void *enter(void *argument) {
    struct call call = *(struct call *)argument;
    free(argument);
    return (void *)(intptr_t)call.function(call.argument);
}

int thrd_create(thrd_t *thread, thrd_start_t function, void *argument) {
    struct call *call = malloc(sizeof *call);
    if (!call)
        return thrd_nomem;
    *call = (struct call){function, argument};
    int error = pthread_create(thread, NULL, enter, call);
    if (error)
        free(call);
    return outcome(error);
}

int thrd_join(thrd_t thread, int *result) {
    void *value;
    int error = pthread_join(thread, &value);
    if (!error && result)
        *result = (int)(intptr_t)value;
    return outcome(error);
}

/* clang-format off */
thrd_t thrd_current(void) { return pthread_self(); }
int thrd_equal(thrd_t one, thrd_t other) { return one == other; }
int thrd_detach(thrd_t thread) { return outcome(pthread_detach(thread)); }
void thrd_exit(int result) { pthread_exit((void *)(intptr_t)result); }
void thrd_yield(void) { ant_thread_yield(); }
int thrd_sleep(const struct timespec *time, struct timespec *left) {
    return nanosleep(time, left) ? -2 : 0;
}
void call_once(once_flag *flag, void (*function)(void)) { pthread_once(flag, function); }

int mtx_init(mtx_t *mutex, int type) {
    pthread_mutexattr_t attributes = {.__type = type & mtx_recursive ? PTHREAD_MUTEX_RECURSIVE : 0};
    return outcome(pthread_mutex_init(mutex, &attributes));
}
void mtx_destroy(mtx_t *mutex) { pthread_mutex_destroy(mutex); }
int mtx_lock(mtx_t *mutex) { return outcome(pthread_mutex_lock(mutex)); }
int mtx_trylock(mtx_t *mutex) { return outcome(pthread_mutex_trylock(mutex)); }
int mtx_unlock(mtx_t *mutex) { return outcome(pthread_mutex_unlock(mutex)); }
int mtx_timedlock(mtx_t *mutex, const struct timespec *deadline) {
    return outcome(pthread_mutex_timedlock(mutex, deadline));
}

int cnd_init(cnd_t *condition) { return outcome(pthread_cond_init(condition, NULL)); }
void cnd_destroy(cnd_t *condition) { pthread_cond_destroy(condition); }
int cnd_signal(cnd_t *condition) { return outcome(pthread_cond_signal(condition)); }
int cnd_broadcast(cnd_t *condition) { return outcome(pthread_cond_broadcast(condition)); }
int cnd_wait(cnd_t *condition, mtx_t *mutex) { return outcome(pthread_cond_wait(condition, mutex)); }
int cnd_timedwait(cnd_t *condition, mtx_t *mutex, const struct timespec *deadline) {
    return outcome(pthread_cond_timedwait(condition, mutex, deadline));
}

int tss_create(tss_t *key, tss_dtor_t end) {
    return pthread_key_create(key, end) ? thrd_error : thrd_success;
}
void tss_delete(tss_t key) { pthread_key_delete(key); }
void *tss_get(tss_t key) { return pthread_getspecific(key); }
int tss_set(tss_t key, void *value) {
    return pthread_setspecific(key, value) ? thrd_error : thrd_success;
}
/* clang-format on */
