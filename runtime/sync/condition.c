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

/* ---- Handlers use the rest, so their locks are held with interrupts masked ---- */

static void unlock(struct ant__wait_queue *queue, struct ant__waiter *woken,
                   unsigned long interrupts) {
    ant__wait_queue_wake(queue, woken);
    hal_interrupts_restore(interrupts);
}

void ant_semaphore_post(ant_semaphore_t *semaphore, size_t count) {
    unsigned long interrupts = ant__spin_lock_masked(&semaphore->queue.lock);
    struct ant__waiter *served = ant__wait_queue_take(&semaphore->queue, &count);
    if (__builtin_add_overflow(semaphore->count, count, &semaphore->count))
        ant_panic("the semaphore at %p overflows", (void *)semaphore);
    unlock(&semaphore->queue, served, interrupts);
}

bool ant__semaphore_wait(ant_semaphore_t *semaphore, struct wait *wait) {
    wait->interrupts = (uint8_t)ant__spin_lock_masked(&semaphore->queue.lock);
    if (!semaphore->count)
        return ant__wait_queue_block(&semaphore->queue, wait);
    semaphore->count--;
    unlock(&semaphore->queue, NULL, wait->interrupts);
    return true;
}

bool ant_semaphore_wait_until(ant_semaphore_t *semaphore, uint64_t cycle) {
    struct wait wait = {"the semaphore", semaphore, .deadline = ant__deadline(cycle)};
    return ant__semaphore_wait(semaphore, &wait);
}

void ant_semaphore_wait(ant_semaphore_t *semaphore) {
    ant_semaphore_wait_until(semaphore, ANT_FOREVER);
}

bool ant_semaphore_try_wait(ant_semaphore_t *semaphore) {
    unsigned long interrupts = ant__spin_lock_masked(&semaphore->queue.lock);
    bool taken = semaphore->count > 0;
    semaphore->count -= taken;
    unlock(&semaphore->queue, NULL, interrupts);
    return taken;
}

void ant_event_set(ant_event_t *event) {
    unsigned long interrupts = ant__spin_lock_masked(&event->queue.lock);
    event->is_set = true;
    unlock(&event->queue, ant__wait_queue_take_all(&event->queue), interrupts);
}

void ant_event_clear(ant_event_t *event) {
    unsigned long interrupts = ant__spin_lock_masked(&event->queue.lock);
    event->is_set = false;
    unlock(&event->queue, NULL, interrupts);
}

bool ant_event_wait_until(ant_event_t *event, uint64_t cycle) {
    struct wait wait = {"the event", event, .deadline = ant__deadline(cycle)};
    wait.interrupts = (uint8_t)ant__spin_lock_masked(&event->queue.lock);
    if (!event->is_set)
        return ant__wait_queue_block(&event->queue, &wait);
    unlock(&event->queue, NULL, wait.interrupts);
    return true;
}

void ant_event_wait(ant_event_t *event) {
    ant_event_wait_until(event, ANT_FOREVER);
}
