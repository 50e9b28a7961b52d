/* Sleeps for argv[1] cycles, and then uses the caches and the network. With a second
 * argument, it asks the device itself to sleep until that cycle. */
#include <antler.h>
#include <stdlib.h>

#include "hal/hal.h"

static volatile char data[512][64];

static void touch(void *unused) {
    (void)unused;
    data[ant_hart()][0]++;
}

int main(int argc, char **argv) {
    uint64_t cycles = strtoull(argv[1], NULL, 0);
    if (argc > 2)
        hal_sleep_until(cycles);
    ant_region_begin("sleep");
    ant_sleep(cycles);
    ant_region_end();
    ant_region_begin("after");
    ant_on_all(touch, NULL);
    ant_region_end();
}
