/* Semaphores without names. */
#include <semaphore.h>

#include "runtime/libc/pthread/objects.h"

LIES_IN(sem_t, ant_semaphore_t)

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
    return 0;
}

static bool attempt(void *semaphore) {
    return ant_semaphore_try_wait(semaphore);
}

int sem_trywait(sem_t *object) {
    if (attempt(in_sem_t(object)))
        return 0;
    ant_thread_yield(); /* the caller may go on trying, on the hart of the one who would post */
    return ant__fail(EAGAIN);
}

int sem_timedwait(sem_t *object, const struct timespec *deadline) {
    int error = ant__try_until(attempt, in_sem_t(object), deadline);
    return error ? ant__fail(error) : 0;
}

int sem_getvalue(sem_t *object, int *value) {
    ant_semaphore_t *semaphore = in_sem_t(object);
    ant_lock(&semaphore->queue.guard);
    *value = (int)semaphore->count;
    ant_unlock(&semaphore->queue.guard);
    return 0;
}
