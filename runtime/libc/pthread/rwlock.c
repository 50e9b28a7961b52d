/* Locks for readers and writers. Readers go first, so one may take the lock again. */
#include "runtime/libc/pthread/objects.h"

enum { WRITER = -1, READER = 1 };

struct rwlock {
    ant_mutex_t mutex;
    ant_condition_t released;
    int holders; /* a sum of those */
};
STORED_IN(pthread_rwlock_t, struct rwlock)

static int take(pthread_rwlock_t *object, int who, bool waits) {
    struct rwlock *lock = in_pthread_rwlock_t(object);
    bool busy;
    ant_mutex_lock(&lock->mutex);
    while ((busy = who == WRITER ? lock->holders != 0 : lock->holders == WRITER) && waits)
        ant_condition_wait(&lock->released, &lock->mutex);
    lock->holders += busy ? 0 : who;
    ant_mutex_unlock(&lock->mutex);
    if (busy)
        ant_thread_yield(); /* the caller may go on trying, on the holder's hart */
    return busy ? EBUSY : 0;
}

int pthread_rwlock_init(pthread_rwlock_t *object, const pthread_rwlockattr_t *attributes) {
    (void)attributes;
    *in_pthread_rwlock_t(object) = (struct rwlock){0};
    return 0;
}

int pthread_rwlock_destroy(pthread_rwlock_t *object) {
    return take(object, WRITER, false);
}

int pthread_rwlock_rdlock(pthread_rwlock_t *object) {
    return take(object, READER, true);
}

int pthread_rwlock_tryrdlock(pthread_rwlock_t *object) {
    return take(object, READER, false);
}

int pthread_rwlock_wrlock(pthread_rwlock_t *object) {
    return take(object, WRITER, true);
}

int pthread_rwlock_trywrlock(pthread_rwlock_t *object) {
    return take(object, WRITER, false);
}

int pthread_rwlock_unlock(pthread_rwlock_t *object) {
    struct rwlock *lock = in_pthread_rwlock_t(object);
    ant_mutex_lock(&lock->mutex);
    int holders = lock->holders;
    lock->holders = holders > READER ? holders - READER : 0;
    if (!lock->holders)
        ant_condition_broadcast(&lock->released);
    ant_mutex_unlock(&lock->mutex);
    return holders ? 0 : EPERM;
}
