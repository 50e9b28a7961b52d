/* newlib's retargetable locks. All of them are recursive here. */
#include <stdio.h>
#include <sys/lock.h>

#include "runtime/libc/libc.h"
#include "runtime/sync/lock.h"

enum { WAITS_A_SECOND = 10 }; /* at exit, a stream's lock is waited for that long */

struct __lock {
    ant_mutex_t mutex;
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

static __thread bool is_exiting;

void ant__take_locks_for_good(void) {
    is_exiting = true;
}

void __retarget_lock_acquire(_LOCK_T lock) {
    if (!ant__holds(&lock->mutex.lock)) {
        if (!is_exiting)
            ant_mutex_lock(&lock->mutex);
        else if (!ant_mutex_lock_until(&lock->mutex,
                                       ant_cycles() + ant_cycles_per_second() / WAITS_A_SECOND))
            return;
    }
    lock->depth++;
}

/* 0 on success, as ftrylockfile() has it. */
int __retarget_lock_try_acquire(_LOCK_T lock) {
    if (!ant__holds(&lock->mutex.lock) && !ant_mutex_try_lock(&lock->mutex))
        return 1;
    lock->depth++;
    return 0;
}

/* The exiting thread keeps each lock, so that nobody writes half a line after the last flush. */
void __retarget_lock_release(_LOCK_T lock) {
    if (!is_exiting && --lock->depth == 0)
        ant_mutex_unlock(&lock->mutex);
}

#define RECURSIVE_TOO(name) __typeof__(name) name##_recursive __attribute__((alias(#name)))
RECURSIVE_TOO(__retarget_lock_init);
RECURSIVE_TOO(__retarget_lock_close);
RECURSIVE_TOO(__retarget_lock_acquire);
RECURSIVE_TOO(__retarget_lock_try_acquire);
RECURSIVE_TOO(__retarget_lock_release);

void flockfile(FILE *stream) {
    _flockfile(stream);
}

void funlockfile(FILE *stream) {
    _funlockfile(stream);
}

/* newlib's _flockfile() is all that names a stream's lock, so here it is given other meanings. */
#undef __lock_acquire_recursive
#define __lock_acquire_recursive(lock) __retarget_lock_try_acquire(lock)
int ftrylockfile(FILE *stream) {
    return _flockfile(stream);
}

#undef __lock_acquire_recursive
#define __lock_acquire_recursive(lock) __retarget_lock_init(&(lock))
void ant__give_own_lock(FILE *stream) {
    _flockfile(stream);
}
