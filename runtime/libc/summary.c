/* What a whole program took, for qemu/antler/job/closing.py to put into words. */
#include "runtime/libc/summary.h"

#include "runtime/kernel/chip.h"
#include "runtime/kernel/console.h"
#include "runtime/kernel/options.h"
#include "runtime/memory/heap.h"

/* The command recognises an Antler image by this string, which `strip` keeps. */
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
    if (HAL_BOARD_HAS_DEVICE && hal_machine.hosted) /* for REPORT */
        ant__console_print("clusters %u\nscratch %zu\nstack %zu\nstacks_in %s\nscratch_peak %zu\n",
                           ant__chip.clusters, ant__chip.scratch_size, ant__options.stack,
                           ant__chip.stacks_in_dram ? "dram" : "scratch", ant__scratch_peak());
}
