/* newlib's retargetable locks. All of them are recursive here. */
#include <sys/lock.h>

#include "runtime/sync/lock.h"

struct __lock {
    ant_fair_lock_t lock;
    unsigned depth;
};

struct __lock __lock___sinit_recursive_mutex, __lock___sfp_recursive_mutex,
    __lock___atexit_recursive_mutex, __lock___at_quick_exit_mutex, __lock___malloc_recursive_mutex,
    __lock___env_recursive_mutex, __lock___tz_mutex, __lock___dd_hash_mutex,
    __lock___arc4random_mutex;

void __retarget_lock_init(_LOCK_T *lock) {
    *lock = ant_alloc(ANT_DRAM, sizeof **lock);
    if (!*lock)
        ant_panic("DRAM has no room for a lock of the C library");
    **lock = (struct __lock){0};
}

void __retarget_lock_close(_LOCK_T lock) {
    ant_free(lock);
}

void __retarget_lock_acquire(_LOCK_T lock) {
    if (!ant__holds(&lock->lock.lock))
        ant_fair_lock(&lock->lock);
    lock->depth++;
}

/* 0 on success, as ftrylockfile() has it. */
int __retarget_lock_try_acquire(_LOCK_T lock) {
    if (!ant__holds(&lock->lock.lock) && !ant_fair_try_lock(&lock->lock))
        return 1;
    lock->depth++;
    return 0;
}

void __retarget_lock_release(_LOCK_T lock) {
    if (--lock->depth == 0)
        ant_fair_unlock(&lock->lock);
}

#define RECURSIVE_TOO(name) __typeof__(name) name##_recursive __attribute__((alias(#name)))
RECURSIVE_TOO(__retarget_lock_init);
RECURSIVE_TOO(__retarget_lock_close);
RECURSIVE_TOO(__retarget_lock_acquire);
RECURSIVE_TOO(__retarget_lock_try_acquire);
RECURSIVE_TOO(__retarget_lock_release);
