/* Says what every hart has done with its cycles, up to one moment. */
#include "sim/counters.h"

#include "sim/sched.h"

/* A hart may have run past `time`. It reports only the cycles until then, and keeps the rest for
 * the next reading, so that the totals never shrink and always sum to time * harts. */
static void report_until(struct hart *hart, uint64_t time) {
    uint64_t spent[HAL_ACTIVITIES];
    uint64_t owed = time;

    spent[HAL_COMPUTE] = hart->clock;
    for (int i = HAL_COMPUTE + 1; i < HAL_ACTIVITIES; i++) {
        spent[i] = hart->spent[i];
        spent[HAL_COMPUTE] -= spent[i];
    }
    if (hart->asleep && hart->clock < time)
        spent[hart->sleep_activity] += time - hart->clock;

    for (int i = 0; i < HAL_ACTIVITIES; i++)
        owed -= hart->reported[i];
    for (int i = HAL_ACTIVITIES - 1; i >= 0; i--) {
        uint64_t share = min_u64(owed, spent[i] - hart->reported[i]);
        hart->reported[i] += share;
        owed -= share;
    }
}

void counters_read(uint64_t time, struct hal_device_counters *counters) {
    *counters = (struct hal_device_counters){.cycles = time, .dma_bytes = model.dma_bytes};
    for (unsigned index = 0; index < model.layout.harts; index++) {
        struct hart *hart = model.harts[index];
        sched_skip_iterations(hart, time);
        report_until(hart, time);
        hart->reported_instructions = hart->instructions;
        counters->instructions += hart->instructions;
        for (int i = 0; i < HART_COUNTS; i++)
            counters->memory[i] += hart->counts[i];
        for (int i = 0; i < HAL_ACTIVITIES; i++) {
            counters->hart_cycles[i] += hart->reported[i];
            if (index == model.layout.main_hart)
                counters->main_cycles[i] = hart->reported[i];
        }
    }
    counters->memory[HAL_DRAM_READ_BYTES] = model.dram_read_bytes;
    counters->memory[HAL_DRAM_WRITE_BYTES] = model.dram_write_bytes;
    unsigned __int128 picojoules = energy_picojoules(counters);
    counters->picojoules = (uint64_t)picojoules;
    counters->picojoules_high = (uint64_t)(picojoules >> 64);
}
