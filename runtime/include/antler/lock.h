/* Locks. A zeroed lock is free, and a waiter spins briefly and then sleeps.
 *
 * A lock belongs to the hart or thread that took it, and is not recursive. Taking one twice, or
 * releasing another's, stops the run. A lock is cheapest in the scratch of the cluster that uses
 * it. */
#ifndef ANTLER_LOCK_H
#define ANTLER_LOCK_H

#include "hal/hal.h"

/* The caller: a thread, or its hart's own context. */
extern __thread struct ant__context *ant__running __attribute__((tls_model("local-exec")));

/* Harts get a fair lock in the order in which they asked for it. */
typedef struct {
    hal_word_t tail, next, owner;
} ant_fair_lock_t;

void ant_fair_lock(ant_fair_lock_t *lock);
bool ant_fair_try_lock(ant_fair_lock_t *lock);
void ant_fair_unlock(ant_fair_lock_t *lock);

/* The spinlock is faster, for a hart that is awake may take it ahead of those that sleep. */
typedef struct {
    hal_word_t state; /* ANT__LOCKED, and from bit 1 the index + 1 of a hart to wake */
    hal_word_t owner;
    ant_fair_lock_t queue; /* all waiters but that one */
} ant_lock_t;

#define ANT__LOCKED 1U
void ant__lock_wait(ant_lock_t *lock);
_Noreturn void ant__unlock_by_stranger(const void *lock, hal_word_t owner);
void ant__lock_wake(hal_word_t state);

static inline bool ant_try_lock(ant_lock_t *lock) {
    if (hal_fetch_or(&lock->state, ANT__LOCKED))
        return false;
    hal_store(&lock->owner, (hal_word_t)ant__running);
    return true;
}

static inline void ant_lock(ant_lock_t *lock) {
    if (__builtin_expect(hal_fetch_or(&lock->state, ANT__LOCKED) != 0, 0))
        ant__lock_wait(lock);
    hal_store(&lock->owner, (hal_word_t)ant__running);
}

static inline void ant_unlock(ant_lock_t *lock) {
    hal_word_t owner = hal_load(&lock->owner);
    if (owner != (hal_word_t)ant__running)
        ant__unlock_by_stranger(lock, owner);
    hal_store(&lock->owner, 0);
    hal_word_t state = hal_swap(&lock->state, 0);
    if (__builtin_expect(state != ANT__LOCKED, 0))
        ant__lock_wake(state);
}

#endif
