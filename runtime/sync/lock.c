/* The fair lock is a queue lock after Mellor-Crummey and Scott. A waiter's node is on its stack
 * for the wait only: the new holder moves the head of the queue into the lock, so that callers
 * need bring no node. The spinlock lines its waiters up on a fair lock, and only the first of them
 * watches the spinlock itself. */
#include "runtime/debug/debug.h"
#include "runtime/sync/wait.h"

/* A lock's `tail` is 0 if it is free, HELD if nobody waits, or else the last waiter. */
enum { HELD = 1 };

struct waiter {
    hal_word_t next;
    hal_word_t granted;
    unsigned hart;
};

/* A successor has swapped itself in, and its very next store is this link: too short to sleep.
 * The acquire pairs with that store's release. */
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

uint64_t ant__lock_wait_begins(const void *lock, const hal_word_t *owner) {
    if (hal_load(owner) == (hal_word_t)ant__running)
        ant__fail_on_lock("deadlock: it takes", lock, (hal_word_t)ant__running);
    ant__running->holder = owner;
    return ant__self()->counts_waits ? hal_cycles() : 0;
}

void ant__lock_wait_ends(const void *lock, uint64_t since) {
    ant__running->holder = NULL;
    if (ant__self()->counts_waits)
        ant__count_wait(lock, hal_cycles() - since);
}

bool ant_fair_try_lock(ant_fair_lock_t *lock) {
    if (hal_compare_swap(&lock->tail, 0, HELD) != 0)
        return false;
    hal_store(&lock->owner, (hal_word_t)ant__running);
    return true;
}

void ant_fair_lock(ant_fair_lock_t *lock) {
    if (ant_fair_try_lock(lock))
        return;
    uint64_t since = ant__lock_wait_begins(lock, &lock->owner);
    queue_for(lock, "the fair lock", lock);
    ant__lock_wait_ends(lock, since);
    hal_store(&lock->owner, (hal_word_t)ant__running);
}

void ant_fair_unlock(ant_fair_lock_t *lock) {
    hal_word_t owner = hal_load(&lock->owner);
    if (owner != (hal_word_t)ant__running)
        ant__unlock_by_stranger(lock, owner);
    hal_store(&lock->owner, 0);
    pass_on(lock);
}

/* Takes the lock, or else leaves the caller's name in it for the next release to wake. */
static bool take_or_sign(ant_lock_t *lock) {
    return !hal_fetch_or(&lock->state, ANT__LOCKED | (hal_word_t)(ant_hart() + 1) << 1);
}

static inline void contend_for(ant_lock_t *lock) {
    for (unsigned turns = hal_self->spins; turns; turns--)
        if (!hal_load(&lock->state) && !hal_fetch_or(&lock->state, ANT__LOCKED))
            return;

    ant__running->waited_for_lock = true;
    queue_for(&lock->queue, "the lock", lock);
    ANT__WAIT_UNTIL(take_or_sign(lock), "the lock", lock);
    hal_store(&lock->state, ANT__LOCKED); /* strikes our name before the next waiter signs */
    pass_on(&lock->queue);
}

void ant__lock_wait(ant_lock_t *lock) {
    uint64_t since = ant__lock_wait_begins(lock, &lock->owner);
    contend_for(lock);
    ant__lock_wait_ends(lock, since);
}

void ant__lock_wake(hal_word_t state) {
    hal_wake((unsigned)(state >> 1) - 1, 1);
}

void ant__unlock_by_stranger(const void *lock, hal_word_t owner) {
    ant__fail_on_lock("it releases", lock, owner);
}
