/* Semaphores without names. */
#include <semaphore.h>

#include "runtime/libc/pthread/objects.h"

STORED_IN(sem_t, ant_semaphore_t)

int sem_init(sem_t *object, int shared, unsigned value) {
    (void)shared;
    *in_sem_t(object) = (ant_semaphore_t){.count = value};
    return value > SEM_VALUE_MAX ? ant__fail(EINVAL) : 0;
}

int sem_destroy(sem_t *object) {
    (void)object;
    return 0;
}

int sem_post(sem_t *object) {
    ant_semaphore_post(in_sem_t(object), 1);
    return 0;
}

int sem_wait(sem_t *object) {
    ant_semaphore_wait(in_sem_t(object));
    ant__migration_point();
    return 0;
}

int sem_trywait(sem_t *object) {
    if (ant_semaphore_try_wait(in_sem_t(object)))
        return 0;
    ant_thread_yield(); /* the caller may go on trying, on the hart of the one who would post */
    return ant__fail(EAGAIN);
}

int sem_timedwait(sem_t *object, const struct timespec *deadline) {
    uint64_t cycle;
    if (!ant__cycles_of(deadline, &cycle))
        return ant_semaphore_try_wait(in_sem_t(object)) ? 0 : ant__fail(EINVAL);
    struct wait wait = {"the semaphore", object, .deadline = ant__deadline(cycle)};
    return ant__semaphore_wait(in_sem_t(object), &wait) ? 0 : ant__fail(ETIMEDOUT);
}

int sem_clockwait(sem_t *object, clockid_t clock, const struct timespec *deadline) {
    return ant__is_wall_clock(clock) ? sem_timedwait(object, deadline) : ant__fail(EINVAL);
}

int sem_getvalue(sem_t *object, int *value) {
    ant_semaphore_t *semaphore = in_sem_t(object);
    ant__spin_lock(&semaphore->queue.lock);
    *value = (int)semaphore->count;
    ant__spin_unlock(&semaphore->queue.lock);
    return 0;
}
