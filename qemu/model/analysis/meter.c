/* The counters of a window, summed over its spans. Unlike counters_read(), this changes nothing in
 * the model, and may be used while some harts are behind the others. */
#include "analysis/analysis.h"

#include "sim/counters.h"
#include "sim/sched.h"

#include <string.h>

static struct hart_counters at_start[MODEL_MAX_HARTS], sums[MODEL_MAX_HARTS];
static struct hal_device_counters chip_at_start, chip_sums;

static struct hart_counters read_hart(const struct hart *hart, uint64_t time) {
    struct hart spinner;
    if (hart->spin) {
        spinner = *hart;
        sched_skip_iterations(&spinner, time);
        hart = &spinner;
    }
    struct hart_counters now = {hart->instructions, .mispredictions = hart->mispredictions};
    memcpy(now.counts, hart->counts, sizeof now.counts);

    uint64_t reported = 0;
    for (int i = 0; i < HAL_ACTIVITIES; i++)
        reported += hart->reported[i];
    /* If the firmware has just read the counters, the window agrees with its report. */
    memcpy(now.spent, reported == time ? hart->reported : hart->spent, sizeof now.spent);
    if (reported != time && hart->asleep && hart->clock < time)
        now.spent[hart->sleep_activity] += time - hart->clock;
    now.spent[HAL_COMPUTE] = time;
    for (int i = HAL_COMPUTE + 1; i < HAL_ACTIVITIES; i++)
        now.spent[HAL_COMPUTE] -= min_u64(now.spent[i], now.spent[HAL_COMPUTE]);
    return now;
}

static void add_hart(struct hal_device_counters *chip, const struct hart_counters *hart) {
    chip->instructions += hart->instructions;
    for (int i = 0; i < HAL_ACTIVITIES; i++)
        chip->hart_cycles[i] += hart->spent[i];
    for (int i = 0; i < HART_COUNTS; i++)
        chip->memory[i] += hart->counts[i];
}

/* What is not any hart's. */
static struct hal_device_counters read_chip(uint64_t time, const struct hart_counters *harts) {
    struct hal_device_counters now = {.cycles = time, .dma_bytes = model.dma_bytes};
    for (unsigned i = 0; i < model.layout.harts; i++)
        add_hart(&now, &harts[i]);
    now.memory[HAL_DRAM_READ_BYTES] = model.dram_read_bytes;
    now.memory[HAL_DRAM_WRITE_BYTES] = model.dram_write_bytes;
    unsigned __int128 picojoules = energy_picojoules(&now);
    return (struct hal_device_counters){
        .cycles = time,
        .dma_bytes = now.dma_bytes,
        .picojoules = (uint64_t)picojoules,
        .picojoules_high = (uint64_t)(picojoules >> 64),
        .memory[HAL_DRAM_READ_BYTES] = model.dram_read_bytes,
        .memory[HAL_DRAM_WRITE_BYTES] = model.dram_write_bytes,
    };
}

/* A hart that was ahead at one end of the span and behind at the other may seem to have less. */
static uint64_t growth(uint64_t before, uint64_t after) {
    return after - min_u64(before, after);
}

static void add_growth(struct hart_counters *sum, const struct hart_counters *before,
                       const struct hart_counters *after, uint64_t cycles) {
    sum->instructions += growth(before->instructions, after->instructions);
    sum->mispredictions += growth(before->mispredictions, after->mispredictions);
    for (int i = 0; i < HART_COUNTS; i++)
        sum->counts[i] += growth(before->counts[i], after->counts[i]);
    for (int i = HAL_ACTIVITIES - 1; i > HAL_COMPUTE; i--) {
        uint64_t share = min_u64(cycles, growth(before->spent[i], after->spent[i]));
        sum->spent[i] += share;
        cycles -= share;
    }
    sum->spent[HAL_COMPUTE] += cycles;
}

static unsigned __int128 picojoules_of(const struct hal_device_counters *counters) {
    return (unsigned __int128)counters->picojoules_high << 64 | counters->picojoules;
}

void counters_add_growth(struct hal_device_counters *sum, const struct hal_device_counters *before,
                         const struct hal_device_counters *after) {
    unsigned __int128 picojoules = picojoules_of(sum);
    if (picojoules_of(after) > picojoules_of(before))
        picojoules += picojoules_of(after) - picojoules_of(before);
    sum->picojoules = (uint64_t)picojoules;
    sum->picojoules_high = (uint64_t)(picojoules >> 64);
    sum->cycles += after->cycles - before->cycles;
    sum->instructions += after->instructions - before->instructions;
    sum->dma_bytes += after->dma_bytes - before->dma_bytes;
    for (int i = 0; i < HAL_ACTIVITIES; i++) {
        sum->hart_cycles[i] += after->hart_cycles[i] - before->hart_cycles[i];
        sum->main_cycles[i] += after->main_cycles[i] - before->main_cycles[i];
    }
    for (int i = 0; i < HAL_MEMORY_COUNTS; i++)
        sum->memory[i] += after->memory[i] - before->memory[i];
}

void counters_record(const struct hal_device_counters *counters) {
    uint64_t numbers[sizeof *counters / sizeof(uint64_t)];
    memcpy(numbers, counters, sizeof numbers);
    record_list("totals", numbers, sizeof numbers / sizeof *numbers);
}

void meter_start(uint64_t time) {
    for (unsigned i = 0; i < model.layout.harts; i++)
        at_start[i] = read_hart(model.harts[i], time);
    chip_at_start = read_chip(time, at_start);
}

void meter_stop(uint64_t time) {
    static struct hart_counters now[MODEL_MAX_HARTS];
    for (unsigned i = 0; i < model.layout.harts; i++) {
        now[i] = read_hart(model.harts[i], time);
        add_growth(&sums[i], &at_start[i], &now[i], time - chip_at_start.cycles);
    }
    struct hal_device_counters chip = read_chip(time, now);
    counters_add_growth(&chip_sums, &chip_at_start, &chip);
}

const struct hart_counters *meter_of(unsigned index) {
    return &sums[index];
}

struct hal_device_counters meter_totals(void) {
    struct hal_device_counters totals = chip_sums;
    for (unsigned i = 0; i < model.layout.harts; i++)
        add_hart(&totals, &sums[i]);
    memcpy(totals.main_cycles, sums[model.layout.main_hart].spent, sizeof totals.main_cycles);
    return totals;
}

void meter_reset(void) {
    memset(sums, 0, model.layout.harts * sizeof *sums);
    chip_sums = (struct hal_device_counters){0};
}
