/* Each of these is a queue of waiters behind a lock. Whoever ends a wait hands the waiter what it
 * came for, so nobody can take it in between. */
#include "runtime/debug/debug.h"
#include "runtime/threads/threads.h"

struct ant__waiter {
    struct ant__waiter *next;
    struct ant__context *context;
    bool parks; /* if not, it looks at `granted` */
    hal_word_t granted;
};

/* These two under the guard. */
static void enqueue(struct ant__queue *queue, struct ant__waiter *waiter, bool may_park) {
    *waiter = (struct ant__waiter){.context = ant__running, .parks = may_park && ant__in_thread()};
    *(queue->first ? &queue->last->next : &queue->first) = waiter;
    queue->last = waiter;
}

/* Takes up to *count waiters off the queue, and counts them down. */
static struct ant__waiter *dequeue(struct ant__queue *queue, size_t *count) {
    struct ant__waiter *taken = queue->first;
    struct ant__waiter **end = &taken;
    for (; *end && *count; --*count)
        end = &(*end)->next;
    queue->first = *end;
    *end = NULL;
    return taken;
}

/* Releases the guard first: the queue may be gone as soon as a waiter goes on. */
static void grant(struct ant__queue *queue, struct ant__waiter *waiters) {
    ant_unlock(&queue->guard);
    for (struct ant__waiter *next; waiters; waiters = next) {
        next = waiters->next;
        if (waiters->parks) {
            ant__unpark(waiters->context);
        } else {
            unsigned hart = waiters->context->hart->hal.index;
            /* Release: what the waiter was waiting for. */
            hal_store_release(&waiters->granted, true);
            hal_wake(hart, 1);
        }
    }
}

/* Releases the guard. The queue is its owner's first member, and so names it. */
static void await(struct ant__queue *queue, const struct ant__waiter *waiter, const char *what) {
    ant_unlock(&queue->guard);
    if (waiter->parks)
        ant__park(what, queue);
    else
        ANT__WAIT_UNTIL(hal_load_acquire(&waiter->granted), what, queue);
}

static void wait_in(struct ant__queue *queue, const char *what) {
    struct ant__waiter waiter;
    enqueue(queue, &waiter, true);
    await(queue, &waiter, what);
}

/* If it is not to be had, this returns with the guard still held. */
static bool take(ant_mutex_t *mutex) {
    ant_lock(&mutex->queue.guard);
    if (hal_load(&mutex->owner))
        return false;
    hal_store(&mutex->owner, (hal_word_t)ant__running);
    ant_unlock(&mutex->queue.guard);
    return true;
}

void ant_mutex_lock(ant_mutex_t *mutex) {
    if (take(mutex))
        return;
    uint64_t since = ant__lock_wait_begins(mutex, &mutex->owner);
    wait_in(&mutex->queue, "the mutex");
    ant__lock_wait_ends(mutex, since);
}

bool ant_mutex_try_lock(ant_mutex_t *mutex) {
    bool taken = take(mutex);
    if (!taken)
        ant_unlock(&mutex->queue.guard);
    return taken;
}

void ant_mutex_unlock(ant_mutex_t *mutex) {
    hal_word_t owner = hal_load(&mutex->owner);
    if (owner != (hal_word_t)ant__running)
        ant__unlock_by_stranger(mutex, owner);
    ant_lock(&mutex->queue.guard);
    struct ant__waiter *next = dequeue(&mutex->queue, &(size_t){1});
    hal_store(&mutex->owner, next ? (hal_word_t)next->context : 0);
    grant(&mutex->queue, next);
}

static const char a_condition[] = "the condition";

void ant_condition_wait(ant_condition_t *condition, ant_mutex_t *mutex) {
    ant_lock(&condition->queue.guard);
    ant_mutex_unlock(mutex);
    wait_in(&condition->queue, a_condition);
    ant_mutex_lock(mutex);
}

/* Returns false if the waiter is not there, because somebody is about to grant it. */
static bool withdraw(struct ant__queue *queue, const struct ant__waiter *waiter) {
    struct ant__waiter *before = NULL;
    struct ant__waiter **link = &queue->first;
    for (; *link && *link != waiter; link = &before->next)
        before = *link;
    if (!*link)
        return false;
    if (!(*link = waiter->next))
        queue->last = before;
    return true;
}

bool ant_condition_wait_until(ant_condition_t *condition, ant_mutex_t *mutex, uint64_t cycle) {
    struct ant__queue *queue = &condition->queue;
    struct ant__waiter waiter;
    bool signalled = true;
    ant_lock(&queue->guard);
    ant_mutex_unlock(mutex);
    enqueue(queue, &waiter, false);
    ant_unlock(&queue->guard);
    ANT__WAIT_UNTIL(hal_load_acquire(&waiter.granted) || hal_cycles() >= cycle, a_condition, queue,
                    .deadline = cycle < HAL_NEVER / 2 ? cycle : 0);
    if (!hal_load_acquire(&waiter.granted)) {
        ant_lock(&queue->guard);
        signalled = !withdraw(queue, &waiter);
        if (signalled)
            await(queue, &waiter, a_condition);
        else
            ant_unlock(&queue->guard);
    }
    ant_mutex_lock(mutex);
    return signalled;
}

void ant_condition_signal(ant_condition_t *condition) {
    ant_lock(&condition->queue.guard);
    grant(&condition->queue, dequeue(&condition->queue, &(size_t){1}));
}

void ant_condition_broadcast(ant_condition_t *condition) {
    ant_lock(&condition->queue.guard);
    grant(&condition->queue, dequeue(&condition->queue, &(size_t){SIZE_MAX}));
}

void ant_semaphore_post(ant_semaphore_t *semaphore, size_t count) {
    ant_lock(&semaphore->queue.guard);
    struct ant__waiter *served = dequeue(&semaphore->queue, &count);
    if (__builtin_add_overflow(semaphore->count, count, &semaphore->count))
        ant_panic("the semaphore at %p overflows", (void *)semaphore);
    grant(&semaphore->queue, served);
}

void ant_semaphore_wait(ant_semaphore_t *semaphore) {
    ant_lock(&semaphore->queue.guard);
    if (!semaphore->count) {
        wait_in(&semaphore->queue, "the semaphore");
        return;
    }
    semaphore->count--;
    ant_unlock(&semaphore->queue.guard);
}

bool ant_semaphore_try_wait(ant_semaphore_t *semaphore) {
    ant_lock(&semaphore->queue.guard);
    bool taken = semaphore->count > 0;
    semaphore->count -= taken;
    ant_unlock(&semaphore->queue.guard);
    return taken;
}

void ant_event_set(ant_event_t *event) {
    ant_lock(&event->queue.guard);
    event->is_set = true;
    grant(&event->queue, dequeue(&event->queue, &(size_t){SIZE_MAX}));
}

void ant_event_clear(ant_event_t *event) {
    ant_lock(&event->queue.guard);
    event->is_set = false;
    ant_unlock(&event->queue.guard);
}

void ant_event_wait(ant_event_t *event) {
    ant_lock(&event->queue.guard);
    if (event->is_set)
        ant_unlock(&event->queue.guard);
    else
        wait_in(&event->queue, "the event");
}
