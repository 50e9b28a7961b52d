/* Locks. A zeroed lock is free. A waiter spins briefly, and then sleeps or lets other threads run.
 *
 * A lock belongs to the hart or thread that took it, and is not recursive. Taking one twice, or
 * releasing another's, stops the run. A lock is cheapest in the scratch of the cluster that uses
 * it. */
#ifndef ANTLER_LOCK_H
#define ANTLER_LOCK_H

#include <antler/private/wait_queue.h>

/* The faster kind: a hart that is awake may take it ahead of those that sleep. */
typedef struct {
    hal_word_t state, owner;
    struct ant__wait_queue queue;
} ant_lock_t;

#define ANT__LOCKED 1U
void ant__lock_wait(ant_lock_t *lock);
void ant__lock_wake(ant_lock_t *lock);
_Noreturn void ant__unlock_by_non_owner(const void *lock, hal_word_t owner);

/* Returns the old state. */
HAL_INLINE hal_word_t ant__lock_attempt(ant_lock_t *lock) {
    return hal_event_atomic(HAL_EVENT_NONE, lock, hal_fetch_or, &lock->state, ANT__LOCKED);
}

HAL_INLINE void ant__lock_taken(ant_lock_t *lock) {
    hal_event_store(HAL_EVENT_LOCK, lock, &lock->owner, (hal_word_t)ant__current);
}

/* Returns whether there is a waiter to wake. */
HAL_INLINE bool ant__unlock(ant_lock_t *lock) {
    hal_word_t owner = hal_event_load(HAL_EVENT_NONE, lock, &lock->owner);
    if (owner != (hal_word_t)ant__current)
        ant__unlock_by_non_owner(lock, owner);
    hal_event_store(HAL_EVENT_UNLOCK, lock, &lock->owner, 0);
    hal_word_t state = hal_event_atomic(HAL_EVENT_NONE, lock, hal_fetch_and, &lock->state,
                                        ~(hal_word_t)ANT__LOCKED);
    return state != ANT__LOCKED;
}

HAL_INLINE bool ant_try_lock(ant_lock_t *lock) {
    if (ant__lock_attempt(lock))
        return false;
    ant__lock_taken(lock);
    return true;
}

HAL_INLINE void ant_lock(ant_lock_t *lock) {
    if (__builtin_expect(ant__lock_attempt(lock) != 0, 0))
        ant__lock_wait(lock);
    ant__lock_taken(lock);
}

HAL_INLINE void ant_unlock(ant_lock_t *lock) {
    if (__builtin_expect(ant__unlock(lock), 0))
        ant__lock_wake(lock);
}

/* Harts get a fair lock in the order in which they asked for it. */
typedef struct {
    ant_lock_t lock;
} ant_fair_lock_t;

void ant_fair_lock(ant_fair_lock_t *lock);
bool ant_fair_try_lock(ant_fair_lock_t *lock);
void ant_fair_unlock(ant_fair_lock_t *lock);

#endif
