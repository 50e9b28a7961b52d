/* This folder comes before newlib's headers, and adds what Antler has and newlib does not know of.
 * Programs of any dialect read these, so they keep to C89 and C++98. */

/* What Linux shows unasked: everything to C++, and POSIX to a program with threads. */
#if defined __cplusplus && !defined _GNU_SOURCE
#define _GNU_SOURCE 1
#endif
#if (defined _REENTRANT || defined _OPENMP) && defined __STRICT_ANSI__ &&                          \
    !defined _POSIX_C_SOURCE && !defined _XOPEN_SOURCE
#define _POSIX_C_SOURCE 199506L
#endif

#include_next <sys/features.h>

#ifndef _POSIX_TIMERS
#define _POSIX_TIMERS 200809L
#define _POSIX_MONOTONIC_CLOCK 200809L
#define _POSIX_CLOCK_SELECTION 200809L
#define _POSIX_CPUTIME 200809L
#define _POSIX_THREAD_CPUTIME 200809L
#define _POSIX_TIMEOUTS 200809L
#define _POSIX_THREADS 200809L
#define _POSIX_THREAD_ATTR_STACKSIZE 200809L
#define _POSIX_BARRIERS 200809L
#define _POSIX_READER_WRITER_LOCKS 200809L
#define _POSIX_SEMAPHORES 200809L
#define _POSIX_SPIN_LOCKS 200809L
#endif
