/* newlib's clocks, from the cycle counter. The epoch is the boot. */
#include <antler/chip.h>

#include <reent.h>
#include <sys/time.h>
#include <sys/times.h>

static uint64_t ticks(uint64_t per_second) {
    uint64_t cycles = ant_cycles();
    uint64_t hz = ant_cycles_per_second();
    return cycles / hz * per_second + cycles % hz * per_second / hz;
}

int _gettimeofday_r(struct _reent *reent, struct timeval *time, void *zone) {
    (void)reent, (void)zone;
    uint64_t microseconds = ticks(1000000);
    if (time)
        *time = (struct timeval){(time_t)(microseconds / 1000000), (long)(microseconds % 1000000)};
    return 0;
}

clock_t _times_r(struct _reent *reent, struct tms *times) {
    (void)reent;
    *times = (struct tms){.tms_utime = (clock_t)ticks(CLOCKS_PER_SEC)};
    return times->tms_utime;
}
