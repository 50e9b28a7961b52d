/* What the layers above ask of runtime/sync, beyond its public interface. */
#ifndef RUNTIME_SYNC_LOCK_H
#define RUNTIME_SYNC_LOCK_H

#include "runtime/kernel/wait.h"

/* Is told of each wait for a lock. With LOCK_WAITS=1, the first ant_name() sets this hook. */
typedef void ant__lock_wait_fn(const void *lock, uint64_t cycles);
extern hal_word_t ant__lock_wait_hook;

static inline bool ant__holds(const ant_lock_t *lock) {
    return hal_load(&lock->owner) == (hal_word_t)ant__current;
}

/* Returns false if the deadline came first. */
bool ant__semaphore_wait(ant_semaphore_t *semaphore, struct wait *wait);

#endif
