/* Between cycles and times. */
#include "runtime/libc/libc.h"

struct timespec ant__time_of(uint64_t cycles) {
    uint64_t hz = ant_cycles_per_second();
    return (struct timespec){(time_t)(cycles / hz), (long)(cycles % hz * NANOSECONDS / hz)};
}

bool ant__cycles_of(const struct timespec *time, uint64_t *cycles) {
    uint64_t hz = ant_cycles_per_second();
    if (time->tv_nsec < 0 || time->tv_nsec >= NANOSECONDS)
        return false;
    *cycles = time->tv_sec < 0 ? 0 : HAL_NEVER / 2;
    if (time->tv_sec >= 0 && (uint64_t)time->tv_sec < *cycles / hz)
        *cycles = time->tv_sec * hz + (time->tv_nsec * hz + NANOSECONDS - 1) / NANOSECONDS;
    return true;
}

struct timeval ant__microseconds_now(void) {
    struct timespec now = ant__time_now();
    return (struct timeval){now.tv_sec, now.tv_nsec / (NANOSECONDS / MICROSECONDS)};
}

struct timespec ant__clock_resolution(void) {
    return (struct timespec){0, (long)((NANOSECONDS - 1) / ant_cycles_per_second() + 1)};
}
