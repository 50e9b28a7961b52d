/* The spinlock, which guards the runtime's own state.
 *
 * It never switches threads: a waiter keeps its hart, and so must the holder. Nor is a thread
 * pre-empted in the runtime. A lock that interrupt handlers take is held with interrupts masked.
 * docs/architecture.md has the lock order. */
#ifndef RUNTIME_KERNEL_SPINLOCK_H
#define RUNTIME_KERNEL_SPINLOCK_H

#include "runtime/kernel/chip.h"

enum { ANT__SPIN_LOCKED = 1 };

void ant__spin_wait(struct ant__spinlock *lock);
void ant__spin_wait_in_line(struct ant__spinlock *lock);
void ant__spin_wake(hal_word_t word);

static inline bool ant__spin_is_locked(const struct ant__spinlock *lock) {
    return hal_load(&lock->word) & ANT__SPIN_LOCKED;
}

static inline bool ant__spin_try_lock(struct ant__spinlock *lock) {
    bool taken = !(hal_fetch_or(&lock->word, ANT__SPIN_LOCKED) & ANT__SPIN_LOCKED);
    if (HAL_ASSERTS)
        ant__self()->spinlocks_held += taken;
    return taken;
}

ANT__INLINE void ant__spin_lock(struct ant__spinlock *lock) {
    if (unlikely(!ant__spin_try_lock(lock)))
        ant__spin_wait(lock);
}

/* It never overtakes a hart that is in line, so a loop of these starves nobody. */
static inline void ant__spin_lock_fair(struct ant__spinlock *lock) {
    if (unlikely(hal_load(&lock->word) || !ant__spin_try_lock(lock)))
        ant__spin_wait_in_line(lock);
}

static inline unsigned long ant__spin_lock_masked(struct ant__spinlock *lock) {
    unsigned long interrupts = hal_interrupts_mask();
    ant__spin_lock(lock);
    return interrupts;
}

/* The lock may be freed as soon as the atomic is done. */
ANT__INLINE void ant__spin_unlock(struct ant__spinlock *lock) {
    if (HAL_ASSERTS)
        ant__self()->spinlocks_held--;
    hal_word_t word = hal_fetch_and(&lock->word, ~(hal_word_t)ANT__SPIN_LOCKED);
    if (unlikely(word != ANT__SPIN_LOCKED))
        ant__spin_wake(word);
}

#endif
