/* The 64-bit counter, across 2^32. */
#include "tests/target/target.h"

enum { MTIME = 0x200bff8, NANOSECONDS_A_TICK = 100, TICKS_BEFORE = 20000 };

/* Natively it is QEMU's timer whose low half carries, so set that going just short of it. */
CASE(it_never_goes_back) {
    uint64_t edge = UINT64_C(1) << 32;
    if (ant_cycles_per_second() == 1000000000) {
        *(volatile uint32_t *)MTIME = (uint32_t)-TICKS_BEFORE;
        edge *= NANOSECONDS_A_TICK;
    } else {
        ant_sleep(edge - TICKS_BEFORE - ant_cycles());
    }
    for (uint64_t before = 0, now; before < edge + 1000; before = now) {
        now = ant_cycles();
        CHECK(now >= before && now < edge + edge / 2);
    }
}
