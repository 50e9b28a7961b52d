/* What a whole program took, for qemu/antler/program.py to put into words. */
#include "runtime/core/chip.h"
#include "runtime/core/console.h"

/* That file also knows an image by this, which `strip` leaves. */
__asm__(".ident \"Antler " ANT_VERSION " for " HAL_BOARD_NAME "\"");

static uint64_t first_cycle, first_instruction;

void ant__summary_begin(void) {
    struct hal_device_counters now;
    hal_counters(&now);
    first_cycle = now.cycles;
    first_instruction = now.instructions;
}

void ant__summary_end(void) {
    const char *unit = hal_timing() == HAL_NATIVE ? HAL_BOARD_CYCLES_ARE : NULL;
    struct hal_device_counters now;
    hal_counters(&now);
    ant__console_seize(CHANNEL_SUMMARY);
    if (hal_machine.hosted)
        ant__console_print("%llu %llu %s\n", (unsigned long long)(now.cycles - first_cycle),
                           (unsigned long long)(now.instructions - first_instruction),
                           unit ? unit : "cycles");
}
