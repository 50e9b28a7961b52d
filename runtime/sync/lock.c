/* The fair lock is a queue lock after Mellor-Crummey and Scott. A waiter's node is on its stack
 * for the wait only: the new holder moves the head of the queue into the lock, so that callers
 * need bring no node. The spinlock lines its waiters up on a fair lock, and only the first of them
 * watches the spinlock itself. */
#include "runtime/sync/wait.h"

/* A lock's `tail` is 0 if it is free, HELD if nobody waits, or else the last waiter. */
enum { HELD = 1 };

struct waiter {
    hal_word_t next;
    hal_word_t granted;
    unsigned hart;
};

/* A successor has swapped itself in, and its very next store is this link: too short to sleep. */
static hal_word_t await_link(const hal_word_t *link) {
    hal_word_t next;
    while (!(next = hal_load_acquire(link)))
        continue;
    return next;
}

static void queue_for(ant_fair_lock_t *lock, const char *what, const void *object) {
    struct waiter me = {.hart = ant_hart()};
    hal_word_t before = hal_swap(&lock->tail, (hal_word_t)&me);
    if (before) {
        /* Release: whoever follows the link finds the node filled in. */
        hal_store_release(before == HELD ? &lock->next : &((struct waiter *)before)->next,
                          (hal_word_t)&me);
        ANT__WAIT_UNTIL(hal_load_acquire(&me.granted), what, object);
    }

    hal_store(&lock->next, 0); /* before the swap below lets a newcomer write it */
    if (hal_compare_swap(&lock->tail, (hal_word_t)&me, HELD) != (hal_word_t)&me)
        hal_store(&lock->next, await_link(&me.next));
}

static void pass_on(ant_fair_lock_t *lock) {
    if (hal_compare_swap(&lock->tail, HELD, 0) == HELD)
        return;
    struct waiter *next = (struct waiter *)await_link(&lock->next);
    unsigned hart = next->hart; /* the node is gone once it is granted */
    hal_store_release(&next->granted, 1);
    hal_wake(hart, 1);
}

static void refuse_to_retake(const void *lock, const hal_word_t *owner, const void *place) {
    if (hal_load(owner) == (hal_word_t)hal_self)
        ant__panic_at(place, "deadlock: it takes the lock at %p, which it already holds", lock);
}

static _Noreturn void refuse_to_release(const void *lock, hal_word_t owner, const void *place) {
    if (!owner)
        ant__panic_at(place, "it releases the lock at %p, which nobody holds", lock);
    ant__panic_at(place, "it releases the lock at %p, which hart %u holds", lock,
                  ((const struct hal_hart *)owner)->index);
}

bool ant_fair_try_lock(ant_fair_lock_t *lock) {
    if (hal_compare_swap(&lock->tail, 0, HELD) != 0)
        return false;
    hal_store(&lock->owner, (hal_word_t)hal_self);
    return true;
}

void ant_fair_lock(ant_fair_lock_t *lock) {
    refuse_to_retake(lock, &lock->owner, ANT__CALLER);
    queue_for(lock, "the fair lock", lock);
    hal_store(&lock->owner, (hal_word_t)hal_self);
}

void ant_fair_unlock(ant_fair_lock_t *lock) {
    hal_word_t owner = hal_load(&lock->owner);
    if (owner != (hal_word_t)hal_self)
        refuse_to_release(lock, owner, ANT__CALLER);
    hal_store(&lock->owner, 0);
    pass_on(lock);
}

/* Takes the lock, or else leaves the caller's name in it for the next release to wake. */
static bool take_or_sign(ant_lock_t *lock) {
    return !hal_fetch_or(&lock->state, ANT__LOCKED | (hal_word_t)(ant_hart() + 1) << 1);
}

void ant__lock_wait(ant_lock_t *lock) {
    refuse_to_retake(lock, &lock->owner, ANT__CALLER);
    for (unsigned turns = hal_self->spins; turns; turns--)
        if (!hal_load(&lock->state) && !hal_fetch_or(&lock->state, ANT__LOCKED))
            return;

    ant__self()->waited_for_lock = true;
    queue_for(&lock->queue, "the lock", lock);
    ANT__WAIT_UNTIL(take_or_sign(lock), "the lock", lock);
    hal_store(&lock->state, ANT__LOCKED); /* strikes our name before the next waiter signs */
    pass_on(&lock->queue);
}

void ant__lock_wake(hal_word_t state) {
    hal_wake((unsigned)(state >> 1) - 1, 1);
}

void ant__unlock_by_stranger(const void *lock, hal_word_t owner) {
    refuse_to_release(lock, owner, ANT__CALLER);
}
