/* A wait queue is a list of waiters. They are added with one atomic, as in a lock after
 * Mellor-Crummey and Scott, and taken off by one hart at a time: mostly under the queue's spinlock.
 */
#include "runtime/kernel/wait.h"

bool ant__wait_queue_append(struct ant__wait_queue *queue, struct ant__waiter *waiter,
                            const void *key) {
    *waiter = (struct ant__waiter){.key = key, .future = ant__name_of_hart()};
    struct ant__waiter *before = (struct ant__waiter *)hal_swap(&queue->last, (hal_word_t)waiter);
    /* Release: whoever follows the link finds the waiter filled in. */
    hal_store_release(before ? &before->next : &queue->first, (hal_word_t)waiter);
    return !before;
}

/* A waiter that has swapped itself in makes this link its very next store. */
static struct ant__waiter *await_link(const hal_word_t *link) {
    hal_word_t next;
    while (!(next = hal_load_acquire(link)))
        continue;
    return (struct ant__waiter *)next;
}

bool ant__wait_queue_unlink(struct ant__wait_queue *queue, struct ant__waiter *before,
                            struct ant__waiter *waiter) {
    hal_word_t *link = before ? &before->next : &queue->first;
    hal_word_t next = hal_load_acquire(&waiter->next);
    hal_store(link, next); /* if that is 0, before the swap lets a newcomer write the link */
    if (next)
        return true;
    if (hal_compare_swap(&queue->last, (hal_word_t)waiter, (hal_word_t)before) ==
        (hal_word_t)waiter)
        return false;
    hal_store(link, (hal_word_t)await_link(&waiter->next));
    return true;
}

void ant__wait_queue_remove(struct ant__wait_queue *queue, struct ant__waiter *waiter) {
    struct ant__waiter *before = NULL;
    ANT__ASSERT(ant__spin_is_locked(&queue->lock));
    for (struct ant__waiter *each = await_link(&queue->first); each != waiter;
         each = await_link(&each->next))
        before = each;
    ant__wait_queue_unlink(queue, before, waiter);
}

/* ---- Queues whose waiters hold the lock to join, so that every link is in place ---- */

/* A waiter's `timeout`. One whose deadline has passed must lock the queue to leave it. But a queue
 * may be freed as soon as its last waiters are woken. So a waker disarms the timeouts of all that
 * it has taken off, and waits for any that is FIRING, before it wakes the first. */
enum { DISARMED, ARMED, FIRING };

static struct ant__waiter *follow(const hal_word_t *link) {
    return (struct ant__waiter *)hal_load(link);
}

/* Takes the waiter that has this key off the queue, if there is one. */
static struct ant__waiter *take_by_key(struct ant__wait_queue *queue, const void *key) {
    struct ant__waiter *before = NULL;
    struct ant__waiter *waiter = follow(&queue->first);
    for (; waiter && waiter->key != key; waiter = follow(&waiter->next))
        before = waiter;
    if (waiter && ant__wait_queue_unlink(queue, before, waiter))
        hal_store(&waiter->next, 0);
    return waiter;
}

/* Returns false if a waker has taken the waiter off already, and is about to set its future. */
static bool withdraw(struct ant__wait_queue *queue, const struct ant__waiter *waiter) {
    ant__spin_lock(&queue->lock);
    bool found = take_by_key(queue, waiter->key);
    ant__spin_unlock(&queue->lock);
    return found;
}

static OUT_OF_LINE bool time_out(struct ant__wait_queue *queue, struct ant__waiter *waiter) {
    unsigned long interrupts = hal_interrupts_mask(); /* a handler may be the waker */
    bool has_left = false;
    if (hal_compare_swap(&waiter->timeout, ARMED, FIRING) == ARMED) {
        has_left = withdraw(queue, waiter);
        hal_store_release(&waiter->timeout, DISARMED); /* it is done with the queue */
    }
    hal_interrupts_restore(interrupts);
    return has_left;
}

static void disarm_timeouts(struct ant__waiter *waiters) {
    for (; waiters; waiters = follow(&waiters->next))
        while (hal_compare_swap(&waiters->timeout, ARMED, DISARMED) == FIRING)
            continue;
}

bool ant__wait_queue_block(struct ant__wait_queue *queue, struct wait *wait) {
    struct ant__waiter waiter;
    wait->future = &waiter.future;
    ANT__ASSERT(ant__spin_is_locked(&queue->lock));
    ant__wait_queue_append(queue, &waiter, ant__current);
    if (wait->deadline) {
        hal_store(&waiter.timeout, ARMED);
        if (!hal_load(&ant__chip.has_timed_waits))
            hal_store(&ant__chip.has_timed_waits, true);
    }
    ant__spin_unlock(&queue->lock);
    hal_interrupts_restore(wait->interrupts);
    while (!ant__is_woken(&waiter)) {
        if (ant__is_past(wait->deadline)) {
            if (time_out(queue, &waiter))
                return false;
            wait->deadline = 0;
        }
        ant__wait(wait);
    }
    return true;
}

struct ant__waiter *ant__wait_queue_take(struct ant__wait_queue *queue, size_t *count) {
    struct ant__waiter *first = follow(&queue->first);
    ANT__ASSERT(ant__spin_is_locked(&queue->lock));
    if (!first || !*count)
        return NULL;
    struct ant__waiter *last = first;
    struct ant__waiter *rest;
    for (--*count; (rest = follow(&last->next)) && *count; --*count)
        last = rest;
    hal_store(&last->next, 0);
    hal_store(&queue->first, (hal_word_t)rest);
    if (!rest)
        hal_store(&queue->last, 0);
    return first;
}

struct ant__waiter *ant__wait_queue_take_all(struct ant__wait_queue *queue) {
    struct ant__waiter *first = follow(&queue->first);
    hal_store(&queue->first, 0);
    hal_store(&queue->last, 0);
    return first;
}

void ant__wait_queue_wake(struct ant__wait_queue *queue, struct ant__waiter *waiters) {
    ant__spin_unlock(&queue->lock);
    if (waiters && unlikely(hal_load(&ant__chip.has_timed_waits)))
        disarm_timeouts(waiters);
    for (struct ant__waiter *next; waiters; waiters = next) {
        next = follow(&waiters->next);
        ant__future_set(&waiters->future, ANT__FUTURE_SET);
    }
}

void ant__wake_queued(struct ant__wait_queue *queue, const void *key) {
    ant__spin_lock(&queue->lock);
    ant__wait_queue_wake(queue, key ? take_by_key(queue, key) : ant__wait_queue_take_all(queue));
}

void ant__wait_join_queue(struct ant__wait_queue *queue, const void *key) {
    struct ant__thread *self = ant__current;
    ant__wait_leave_queue();
    self->queue = queue;
    ant__spin_lock(&queue->lock);
    ant__wait_queue_append(queue, &self->waiter, key);
    ant__spin_unlock(&queue->lock);
}

void ant__wait_leave_queue(void) {
    struct ant__thread *self = ant__current;
    if (self->queue && !ant__is_woken(&self->waiter) && !withdraw(self->queue, &self->waiter))
        while (!ant__is_woken(&self->waiter))
            continue; /* the waker waits for nothing on its way here */
    self->queue = NULL;
}
