/* Barriers. */
#include "runtime/libc/pthread/objects.h"

struct barrier {
    ant_mutex_t mutex;
    ant_condition_t changed;
    unsigned size, arrived, leaving, round;
};
STORED_IN(pthread_barrier_t, struct barrier)

int pthread_barrier_init(pthread_barrier_t *object, const pthread_barrierattr_t *attributes,
                         unsigned count) {
    (void)attributes;
    *in_pthread_barrier_t(object) = (struct barrier){.size = count};
    return count ? 0 : EINVAL;
}

/* One thread may call this while the others are still on their way out. */
int pthread_barrier_destroy(pthread_barrier_t *object) {
    struct barrier *barrier = in_pthread_barrier_t(object);
    ant_mutex_lock(&barrier->mutex);
    while (barrier->leaving)
        ant_condition_wait(&barrier->changed, &barrier->mutex);
    int result = barrier->arrived ? EBUSY : 0;
    ant_mutex_unlock(&barrier->mutex);
    return result;
}

int pthread_barrier_wait(pthread_barrier_t *object) {
    struct barrier *barrier = in_pthread_barrier_t(object);
    ant_mutex_lock(&barrier->mutex);
    unsigned round = barrier->round;
    bool last = ++barrier->arrived == barrier->size;
    if (last) {
        barrier->round++;
        barrier->arrived = 0;
        barrier->leaving += barrier->size;
        ant_condition_broadcast(&barrier->changed);
    }
    while (barrier->round == round)
        ant_condition_wait(&barrier->changed, &barrier->mutex);
    /* With nobody arrived, only a destroyer can be waiting. */
    if (!--barrier->leaving && !barrier->arrived)
        ant_condition_broadcast(&barrier->changed);
    ant_mutex_unlock(&barrier->mutex);
    ant__migration_point();
    return last ? PTHREAD_BARRIER_SERIAL_THREAD : 0;
}
