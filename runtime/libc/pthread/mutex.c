/* Mutexes and condition variables. A spinlock is a mutex, for its holder may share the hart. */
#include "runtime/libc/pthread/objects.h"

struct mutex {
    hal_word_t type;  /* first, for the initialisers */
    hal_word_t depth; /* beyond the first lock */
    ant_mutex_t plain;
};
STORED_IN(pthread_mutex_t, struct mutex)
STORED_IN(pthread_cond_t, ant_condition_t)

static bool is_mine(const struct mutex *mutex) {
    return ant__holds(&mutex->plain.lock);
}

int pthread_mutex_init(pthread_mutex_t *object, const pthread_mutexattr_t *attributes) {
    *in_pthread_mutex_t(object) = (struct mutex){.type = attributes ? attributes->__type : 0};
    return 0;
}

int pthread_mutex_destroy(pthread_mutex_t *object) {
    return hal_load_acquire(&in_pthread_mutex_t(object)->plain.lock.state) ? EBUSY : 0;
}

static int lock_again(struct mutex *mutex, int otherwise) {
    if (mutex->type != PTHREAD_MUTEX_RECURSIVE)
        return otherwise;
    mutex->depth++;
    return 0;
}

int pthread_mutex_lock(pthread_mutex_t *object) {
    struct mutex *mutex = in_pthread_mutex_t(object);
    if (mutex->type && is_mine(mutex))
        return lock_again(mutex, EDEADLK);
    ant_mutex_lock(&mutex->plain);
    return 0;
}

int pthread_mutex_trylock(pthread_mutex_t *object) {
    struct mutex *mutex = in_pthread_mutex_t(object);
    if (is_mine(mutex))
        return lock_again(mutex, EBUSY);
    if (ant_mutex_try_lock(&mutex->plain))
        return 0;
    ant_thread_yield(); /* the caller may go on trying, on the holder's hart */
    return EBUSY;
}

int pthread_mutex_timedlock(pthread_mutex_t *object, const struct timespec *deadline) {
    struct mutex *mutex = in_pthread_mutex_t(object);
    if (mutex->type && is_mine(mutex))
        return lock_again(mutex, EDEADLK);
    uint64_t cycle;
    if (!ant__cycles_of(deadline, &cycle))
        return ant_mutex_try_lock(&mutex->plain) ? 0 : EINVAL;
    return ant_mutex_lock_until(&mutex->plain, cycle) ? 0 : ETIMEDOUT;
}

int pthread_mutex_clocklock(pthread_mutex_t *object, clockid_t clock,
                            const struct timespec *deadline) {
    return ant__is_wall_clock(clock) ? pthread_mutex_timedlock(object, deadline) : EINVAL;
}

int pthread_mutex_unlock(pthread_mutex_t *object) {
    struct mutex *mutex = in_pthread_mutex_t(object);
    if (mutex->type && !is_mine(mutex))
        return EPERM;
    if (mutex->depth)
        mutex->depth--;
    else
        ant_mutex_unlock(&mutex->plain);
    return 0;
}

int pthread_spin_init(pthread_spinlock_t *lock, int shared) {
    (void)shared;
    return pthread_mutex_init(lock, NULL);
}

int pthread_spin_destroy(pthread_spinlock_t *lock) __attribute__((alias("pthread_mutex_destroy")));
int pthread_spin_lock(pthread_spinlock_t *lock) __attribute__((alias("pthread_mutex_lock")));
int pthread_spin_trylock(pthread_spinlock_t *lock) __attribute__((alias("pthread_mutex_trylock")));
int pthread_spin_unlock(pthread_spinlock_t *lock) __attribute__((alias("pthread_mutex_unlock")));

int pthread_cond_init(pthread_cond_t *object, const pthread_condattr_t *attributes) {
    (void)attributes;
    *in_pthread_cond_t(object) = (ant_condition_t){0};
    return 0;
}

int pthread_cond_destroy(pthread_cond_t *object) {
    (void)object;
    return 0;
}

static int wait_until(pthread_cond_t *object, struct mutex *mutex, uint64_t cycle) {
    if (!is_mine(mutex))
        return EPERM;
    hal_word_t depth = mutex->depth;
    mutex->depth = 0;
    bool signalled = ant_condition_wait_until(in_pthread_cond_t(object), &mutex->plain, cycle);
    mutex->depth = depth;
    ant__migration_point();
    return signalled ? 0 : ETIMEDOUT;
}

int pthread_cond_wait(pthread_cond_t *object, pthread_mutex_t *mutex) {
    return wait_until(object, in_pthread_mutex_t(mutex), HAL_NEVER);
}

int pthread_cond_timedwait(pthread_cond_t *object, pthread_mutex_t *mutex,
                           const struct timespec *deadline) {
    uint64_t cycle;
    if (!ant__cycles_of(deadline, &cycle))
        return EINVAL;
    return wait_until(object, in_pthread_mutex_t(mutex), cycle);
}

int pthread_cond_clockwait(pthread_cond_t *object, pthread_mutex_t *mutex, clockid_t clock,
                           const struct timespec *deadline) {
    return ant__is_wall_clock(clock) ? pthread_cond_timedwait(object, mutex, deadline) : EINVAL;
}

int pthread_cond_signal(pthread_cond_t *object) {
    ant_condition_signal(in_pthread_cond_t(object));
    return 0;
}

int pthread_cond_broadcast(pthread_cond_t *object) {
    ant_condition_broadcast(in_pthread_cond_t(object));
    return 0;
}
