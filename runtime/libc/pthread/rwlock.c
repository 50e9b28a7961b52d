/* Locks for readers and writers. Readers go first, so one may take the lock again. */
#include "runtime/libc/pthread/objects.h"

enum { WRITER = -1, READER = 1 };

struct rwlock {
    ant_mutex_t mutex;
    ant_condition_t released;
    int holders; /* a sum of those */
};
STORED_IN(pthread_rwlock_t, struct rwlock)

static bool is_busy(const struct rwlock *lock, int who) {
    return who == WRITER ? lock->holders != 0 : lock->holders == WRITER;
}

/* Returns whether it has taken the lock by that cycle. At 0 it does not wait. */
static bool take_until(pthread_rwlock_t *object, int who, uint64_t cycle) {
    struct rwlock *lock = in_pthread_rwlock_t(object);
    ant_mutex_lock(&lock->mutex);
    while (is_busy(lock, who) && cycle &&
           ant_condition_wait_until(&lock->released, &lock->mutex, cycle))
        continue;
    bool taken = !is_busy(lock, who);
    lock->holders += taken ? who : 0;
    ant_mutex_unlock(&lock->mutex);
    if (!taken)
        ant_thread_yield(); /* the caller may go on trying, on the holder's hart */
    return taken;
}

static int take(pthread_rwlock_t *object, int who, bool waits) {
    return take_until(object, who, waits ? HAL_NEVER : 0) ? 0 : EBUSY;
}

static int take_timed(pthread_rwlock_t *object, int who, clockid_t clock,
                      const struct timespec *deadline) {
    uint64_t cycle;
    if (!ant__is_wall_clock(clock) || !ant__cycles_of(deadline, &cycle))
        return EINVAL;
    return take_until(object, who, cycle) ? 0 : ETIMEDOUT;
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

int pthread_rwlock_timedrdlock(pthread_rwlock_t *object, const struct timespec *deadline) {
    return take_timed(object, READER, CLOCK_REALTIME, deadline);
}

int pthread_rwlock_clockrdlock(pthread_rwlock_t *object, clockid_t clock,
                               const struct timespec *deadline) {
    return take_timed(object, READER, clock, deadline);
}

int pthread_rwlock_timedwrlock(pthread_rwlock_t *object, const struct timespec *deadline) {
    return take_timed(object, WRITER, CLOCK_REALTIME, deadline);
}

int pthread_rwlock_clockwrlock(pthread_rwlock_t *object, clockid_t clock,
                               const struct timespec *deadline) {
    return take_timed(object, WRITER, clock, deadline);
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
