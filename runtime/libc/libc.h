/* What the parts of the C library's glue call in each other.
 *
 * The files in this folder are in every image. Those in its subfolders are linked on demand. */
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

/* newlib's: sets up a state's standard streams, unless it has them. */
void __sinit(struct _reent *reent);

/* The host has one errno, so this is held from a call until its failure has been asked for. */
extern ant_lock_t ant__host_lock;

/* These two with that lock held. Both return -1 on failure, with errno set. */
intptr_t ant__from_host(intptr_t result);
intptr_t ant__open_host_file(const char *path, int flags);

/* At most one line of standard input. *typed tells whether it comes from a terminal. */
ssize_t ant__read_input(void *data, size_t size, bool *typed);
bool ant__is_input(int descriptor);

/* A time as cycles, rounded up; false if it is no time. The epoch is the boot. */
bool ant__cycles_of(const struct timespec *time, uint64_t *cycles);
struct timespec ant__time_now(void);

/* Returns true to one caller, who then ends it. The others return once that has happened. The word
 * starts as 0, and its lowest byte stays 0 until the end. */
bool ant__once_begin(hal_word_t *word);
void ant__once_end(hal_word_t *word);

/* These run a thread's destructors. Each is NULL unless the program can register one. */
void ant__end_thread_locals(void) __attribute__((weak));
void ant__end_specifics(void) __attribute__((weak));

#endif
