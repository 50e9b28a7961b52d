/* What the parts of the C library's glue call in each other.
 *
 * newlib/ is in every image that has newlib. posix/, pthread/, cxx/ and compiler/ are linked on
 * demand. Their locks are fair ones, so that a thread that calls the library in a loop starves no
 * other. */
#ifndef RUNTIME_LIBC_LIBC_H
#define RUNTIME_LIBC_LIBC_H

#include <antler.h>

#include <errno.h>
#include <sys/types.h>
#include <time.h>

/* For names that ISO C leaves free, and that programs often define themselves. */
#define REPLACEABLE __attribute__((weak))

static inline int ant__fail(int error) {
    errno = error;
    return -1;
}

/* From newlib: sets up a state's standard streams, unless it has them. */
void __sinit(struct _reent *reent);

/* The host has one errno, so this is held from a call until that errno has been read. */
extern ant_fair_lock_t ant__host_lock;

/* Call these two with that lock held. Both return -1 on failure, with errno set. */
intptr_t ant__from_host(intptr_t result);
intptr_t ant__open_host_file(const char *path, int flags);

/* At most one line of standard input. *from_terminal tells whether it comes from a terminal. */
ssize_t ant__read_input(void *data, size_t size, bool *from_terminal);
bool ant__is_input(int descriptor);

/* A time as cycles, rounded up; false if it is invalid. The epoch is the boot. */
bool ant__cycles_of(const struct timespec *time, uint64_t *cycles);
struct timespec ant__time_now(void);

/* ant__once_begin() returns true to one caller, who then calls ant__once_end(). The others return
 * false after that. The word starts as 0, and its lowest byte stays 0 until the end. */
bool ant__once_begin(hal_word_t *word);
void ant__once_end(hal_word_t *word);

/* These run a thread's destructors. Each is NULL unless the program can register one. */
void ant__end_thread_locals(void) __attribute__((weak));
void ant__end_specifics(void) __attribute__((weak));

#endif
