/* Clocks and sleep. All clocks are one, and its epoch is the boot. */
#include "runtime/libc/libc.h"
#include "runtime/linux/memory/memory.h"
#include "runtime/linux/system.h"
#include "runtime/linux/threads/task.h"

enum { LAST_CLOCK = 11, TICKS_A_SECOND = 100, IS_ABSOLUTE = 1, OF_CHILDREN = -1, OF_THREAD = 1 };

_Static_assert(sizeof(struct timespec) == sizeof(struct linux_time), "newlib's is as Linux's");

int linux_deadline(uint64_t from, bool is_absolute, uint64_t *deadline) {
    struct timespec time;
    *deadline = 0;
    if (!from)
        return 0;
    if (LINUX_GET(time, from))
        return -LINUX_EFAULT;
    if (time.tv_sec < 0 || !ant__cycles_of(&time, deadline))
        return -LINUX_EINVAL;
    *deadline = ant__deadline(*deadline + (is_absolute ? 0 : hal_cycles()));
    return 0;
}

int64_t linux_sleep(uint64_t time, bool is_absolute, uint64_t left) {
    uint64_t deadline;
    int error = linux_deadline(time, is_absolute, &deadline);
    if (error)
        return error;
    ant_thread_yield(); /* a loop of short sleeps may be waiting for another thread */
    if (linux_wait(NULL, time ? "its sleep to end" : "a signal", 0, deadline) == -LINUX_ETIMEDOUT)
        return 0;
    uint64_t end = deadline ? deadline : HAL_NEVER / 2;
    struct timespec rest = ant__time_of(end - linux_min(end, hal_cycles()));
    return left && !is_absolute && LINUX_PUT(left, rest) ? -LINUX_EFAULT : -LINUX_EINTR;
}

/* A negative clock is a process's or a thread's. */
int64_t linux_clock_nanosleep(int clock, int flags, uint64_t time, uint64_t left) {
    if (clock > LAST_CLOCK || !time)
        return time ? -LINUX_EINVAL : -LINUX_EFAULT;
    return linux_sleep(time, flags & IS_ABSOLUTE, left);
}

int64_t linux_clock_gettime(int clock, uint64_t to) {
    struct timespec now = ant__time_now();
    return clock > LAST_CLOCK ? -LINUX_EINVAL : LINUX_PUT(to, now);
}

int64_t linux_clock_getres(int clock, uint64_t to) {
    struct timespec resolution = ant__clock_resolution();
    return clock > LAST_CLOCK ? -LINUX_EINVAL : to ? LINUX_PUT(to, resolution) : 0;
}

int64_t linux_gettimeofday(uint64_t time, uint64_t zone) {
    struct timeval now = ant__microseconds_now();
    uint64_t greenwich = 0;
    return (time && LINUX_PUT(time, now)) || (zone && LINUX_PUT(zone, greenwich)) ? -LINUX_EFAULT
                                                                                  : 0;
}

int64_t linux_times(uint64_t to) {
    int64_t times[4] = {(int64_t)(hal_cycles() / (hal_clock_hz() / TICKS_A_SECOND))};
    return to && LINUX_PUT(to, times) ? -LINUX_EFAULT : times[0];
}

int64_t linux_getrusage(int who, uint64_t to) {
    struct {
        struct timeval user, system;
        uint64_t peak_kib, rest[13];
    } usage = {0};
    if (who < OF_CHILDREN || who > OF_THREAD)
        return -LINUX_EINVAL;
    if (who != OF_CHILDREN) {
        usage.user = ant__microseconds_now();
        usage.peak_kib = linux_memory_use().peak >> 10;
    }
    return LINUX_PUT(to, usage);
}
