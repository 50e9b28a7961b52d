/* The calls that ask about the clocks and the machine. */
#ifndef RUNTIME_LINUX_SYSTEM_H
#define RUNTIME_LINUX_SYSTEM_H

#include "runtime/linux/abi.h"

/* ---- time.c ---- */

int64_t linux_clock_gettime(int clock, uint64_t time);
int64_t linux_clock_getres(int clock, uint64_t resolution);
int64_t linux_clock_nanosleep(int clock, int flags, uint64_t time, uint64_t left);
int64_t linux_gettimeofday(uint64_t time, uint64_t zone);
int64_t linux_times(uint64_t times);
int64_t linux_getrusage(int who, uint64_t usage);

/* ---- system.c ---- */

extern uint64_t linux_stack_size; /* of the first thread */

int64_t linux_uname(uint64_t names);
int64_t linux_sysinfo(uint64_t info);
int64_t linux_prlimit(int pid, unsigned resource, uint64_t limit, uint64_t old_limit);

#endif
