/* Condition variables, semaphores and events. Each is a wait queue, whose lock also guards the
 * object's state. A waker hands the waiter what it came for, so nobody can take it in between. */
#include "runtime/sync/lock.h"

bool ant_condition_wait_until(ant_condition_t *condition, ant_mutex_t *mutex, uint64_t cycle) {
    struct wait wait = {"the condition", condition, .deadline = ant__deadline(cycle)};
    ant__spin_lock(&condition->queue.lock);
    ant_mutex_unlock(mutex);
    bool signalled = ant__wait_queue_block(&condition->queue, &wait);
    ant_mutex_lock(mutex);
    return signalled;
}

void ant_condition_wait(ant_condition_t *condition, ant_mutex_t *mutex) {
    ant_condition_wait_until(condition, mutex, HAL_NEVER);
}

void ant_condition_signal(ant_condition_t *condition) {
    ant__spin_lock(&condition->queue.lock);
    ant__wait_queue_wake(&condition->queue, ant__wait_queue_take(&condition->queue, &(size_t){1}));
}

void ant_condition_broadcast(ant_condition_t *condition) {
    ant__spin_lock(&condition->queue.lock);
    ant__wait_queue_wake(&condition->queue, ant__wait_queue_take_all(&condition->queue));
}

void ant_semaphore_post(ant_semaphore_t *semaphore, size_t count) {
    ant__spin_lock(&semaphore->queue.lock);
    struct ant__waiter *served = ant__wait_queue_take(&semaphore->queue, &count);
    if (__builtin_add_overflow(semaphore->count, count, &semaphore->count))
        ant_panic("the semaphore at %p overflows", (void *)semaphore);
    ant__wait_queue_wake(&semaphore->queue, served);
}

bool ant__semaphore_wait(ant_semaphore_t *semaphore, struct wait *wait) {
    ant__spin_lock(&semaphore->queue.lock);
    if (!semaphore->count)
        return ant__wait_queue_block(&semaphore->queue, wait);
    semaphore->count--;
    ant__spin_unlock(&semaphore->queue.lock);
    return true;
}

void ant_semaphore_wait(ant_semaphore_t *semaphore) {
    ant__semaphore_wait(semaphore, &(struct wait){"the semaphore", .object = semaphore});
}

bool ant_semaphore_try_wait(ant_semaphore_t *semaphore) {
    ant__spin_lock(&semaphore->queue.lock);
    bool taken = semaphore->count > 0;
    semaphore->count -= taken;
    ant__spin_unlock(&semaphore->queue.lock);
    return taken;
}

void ant_event_set(ant_event_t *event) {
    ant__spin_lock(&event->queue.lock);
    event->is_set = true;
    ant__wait_queue_wake(&event->queue, ant__wait_queue_take_all(&event->queue));
}

void ant_event_clear(ant_event_t *event) {
    ant__spin_lock(&event->queue.lock);
    event->is_set = false;
    ant__spin_unlock(&event->queue.lock);
}

void ant_event_wait(ant_event_t *event) {
    ant__spin_lock(&event->queue.lock);
    if (event->is_set)
        ant__spin_unlock(&event->queue.lock);
    else
        ant__wait_queue_block(&event->queue, &(struct wait){"the event", .object = event});
}
