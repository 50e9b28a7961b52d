/* Clocks and sleep, from the cycle counter. All clocks are one, and its epoch is the boot. */
#include <sched.h>
#include <sys/resource.h>
#include <sys/times.h>
#include <unistd.h>

#include "runtime/libc/libc.h"
#include "runtime/memory/heap.h"

enum { LAST_CLOCK = 7 };

/* newlib's gettimeofday() and time() come here, and its clock() and times() to the next. */
int _gettimeofday(struct timeval *time, struct timezone *zone) {
    if (time)
        *time = ant__microseconds_now();
    if (zone)
        *zone = (struct timezone){0};
    return 0;
}

clock_t _times(struct tms *times) {
    _Static_assert(CLOCKS_PER_SEC == MICROSECONDS, "a tick is a microsecond");
    struct timeval now = ant__microseconds_now();
    clock_t ticks = (clock_t)now.tv_sec * MICROSECONDS + (clock_t)now.tv_usec;
    if (times)
        *times = (struct tms){.tms_utime = ticks};
    return ticks;
}

REPLACEABLE int clock_gettime(clockid_t clock, struct timespec *time) {
    if (clock > LAST_CLOCK)
        return ant__fail(EINVAL);
    *time = ant__time_now();
    return 0;
}

REPLACEABLE int clock_getres(clockid_t clock, struct timespec *resolution) {
    if (clock > LAST_CLOCK)
        return ant__fail(EINVAL);
    if (resolution)
        *resolution = ant__clock_resolution();
    return 0;
}

REPLACEABLE int timespec_get(struct timespec *time, int base) {
    if (base != TIME_UTC)
        return 0;
    *time = ant__time_now();
    return base;
}

REPLACEABLE int getrusage(int who, struct rusage *usage) {
    if (who < RUSAGE_CHILDREN || who > RUSAGE_THREAD)
        return ant__fail(EINVAL);
    *usage = (struct rusage){0};
    if (who != RUSAGE_CHILDREN) {
        usage->ru_utime = ant__microseconds_now();
        usage->ru_maxrss = (long)(ant__heap_info(ant__dram_heap).peak >> 10);
    }
    return 0;
}

/* No signal cuts a sleep short, so nothing is ever left of one. */
static int sleep_for(const struct timespec *time, bool is_deadline) {
    uint64_t cycles;
    if (!ant__cycles_of(time, &cycles) || (time->tv_sec < 0 && !is_deadline))
        return EINVAL;
    ant__migration_point();
    uint64_t passed = is_deadline ? ant_cycles() : 0;
    ant_thread_yield(); /* a loop of short sleeps may be waiting for another thread */
    if (cycles > passed)
        ant_sleep(cycles - passed);
    return 0;
}

REPLACEABLE int clock_nanosleep(clockid_t clock, int flags, const struct timespec *time,
                                struct timespec *left) {
    (void)left;
    return clock > LAST_CLOCK ? EINVAL : sleep_for(time, flags & TIMER_ABSTIME);
}

REPLACEABLE int nanosleep(const struct timespec *time, struct timespec *left) {
    (void)left;
    return sleep_for(time, false) ? ant__fail(EINVAL) : 0;
}

REPLACEABLE int usleep(useconds_t microseconds) {
    long rest = (long)(microseconds % MICROSECONDS) * (NANOSECONDS / MICROSECONDS);
    return sleep_for(&(struct timespec){(time_t)(microseconds / MICROSECONDS), rest}, false);
}

REPLACEABLE unsigned sleep(unsigned seconds) {
    return (unsigned)sleep_for(&(struct timespec){.tv_sec = seconds}, false);
}

REPLACEABLE int sched_yield(void) {
    ant__migration_point();
    ant_thread_yield();
    return 0;
}
