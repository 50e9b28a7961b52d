/* Barriers. */
#include "runtime/libc/pthread/objects.h"

struct meeting {
    ant_mutex_t mutex;
    ant_condition_t changed;
    unsigned size, arrived, leaving, round;
};
LIES_IN(pthread_barrier_t, struct meeting)

int pthread_barrier_init(pthread_barrier_t *object, const pthread_barrierattr_t *attributes,
                         unsigned count) {
    (void)attributes;
    *in_pthread_barrier_t(object) = (struct meeting){.size = count};
    return count ? 0 : EINVAL;
}

/* One thread may call this while the others are still on their way out. */
int pthread_barrier_destroy(pthread_barrier_t *object) {
    struct meeting *meeting = in_pthread_barrier_t(object);
    ant_mutex_lock(&meeting->mutex);
    while (meeting->leaving)
        ant_condition_wait(&meeting->changed, &meeting->mutex);
    int result = meeting->arrived ? EBUSY : 0;
    ant_mutex_unlock(&meeting->mutex);
    return result;
}

int pthread_barrier_wait(pthread_barrier_t *object) {
    struct meeting *meeting = in_pthread_barrier_t(object);
    ant_mutex_lock(&meeting->mutex);
    unsigned round = meeting->round;
    bool last = ++meeting->arrived == meeting->size;
    if (last) {
        meeting->round++;
        meeting->arrived = 0;
        meeting->leaving += meeting->size;
        ant_condition_broadcast(&meeting->changed);
    }
    while (meeting->round == round)
        ant_condition_wait(&meeting->changed, &meeting->mutex);
    /* With nobody arrived, only a destroyer can be waiting. */
    if (!--meeting->leaving && !meeting->arrived)
        ant_condition_broadcast(&meeting->changed);
    ant_mutex_unlock(&meeting->mutex);
    return last ? PTHREAD_BARRIER_SERIAL_THREAD : 0;
}
