/* What the parts of the C library's glue call in each other.
 *
 * newlib/ is in every image that has newlib; the other folders are linked on demand. Their locks
 * are fair ones, so that a thread that calls the library in a loop starves no other. */
#ifndef RUNTIME_LIBC_LIBC_H
#define RUNTIME_LIBC_LIBC_H

#include <antler.h>

#include <errno.h>
#include <stdio.h>
#include <sys/time.h>
#include <sys/types.h>
#include <time.h>

/* For names that programs often define themselves. */
#define REPLACEABLE __attribute__((weak))

/* A part that is linked only if the program needs it for something else. It is NULL otherwise. */
#define IF_LINKED __attribute__((weak))

enum { ANT__PAGE = 4096, NANOSECONDS = 1000000000, MICROSECONDS = 1000000 };

static inline int ant__fail(int error) {
    errno = error;
    return -1;
}

/* For a call that returns its error, as one that sets errno. */
static inline int ant__fail_if(int error) {
    return error ? ant__fail(error) : 0;
}

/* A time as cycles, rounded up; false if it is invalid. The epoch is the boot, and any time before
 * it counts as that. */
bool ant__cycles_of(const struct timespec *time, uint64_t *cycles);
struct timespec ant__time_of(uint64_t cycles);
struct timeval ant__microseconds_now(void);
struct timespec ant__clock_resolution(void);

static inline struct timespec ant__time_now(void) {
    return ant__time_of(ant_cycles());
}

/* Whether a deadline may be on that clock. All clocks are one. */
static inline bool ant__is_wall_clock(clockid_t clock) {
    return clock == CLOCK_REALTIME || clock == CLOCK_MONOTONIC;
}

/* Flushes every stream, for the last time. One that another thread keeps locked is flushed too. */
void ant__flush_at_exit(void);

/* From now on the caller keeps each of newlib's locks that it takes, and waits for none for long.
 */
void ant__take_locks_for_good(void);

/* For a copy of a stream. */
void ant__give_own_lock(FILE *stream);

/* These run a thread's destructors. */
void ant__end_thread_locals(void) IF_LINKED;
void ant__end_specifics(void) IF_LINKED;

/* Runs the program's handler of SIGABRT, if it has one. That may never return, so the reason,
 * unless it is NULL, is printed first. */
void ant__handle_abort(const char *reason, ...) IF_LINKED;

/* abort(), with a reason as for printf(). */
#define ANT__ABORT(...)                                                                            \
    (ant__handle_abort ? ant__handle_abort(__VA_ARGS__) : (void)0, ant__flush_at_exit(),           \
     ant_panic(__VA_ARGS__))

/* Moves the calling thread, if its affinity has been set to exclude its hart. */
void ant__follow_affinity(void) IF_LINKED;

static inline void ant__migration_point(void) {
    if (ant__follow_affinity)
        ant__follow_affinity();
}

#endif
