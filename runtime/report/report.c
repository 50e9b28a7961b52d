/* What a report holds, in which order. docs/report.md describes each field. */
#include <stdio.h>
#include <string.h>

#include "runtime/core/chip.h"
#include "runtime/core/options.h"
#include "runtime/report/format.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

enum { SCHEMA = 1 };

static struct ant__field integer(const char *name, uint64_t value, bool known) {
    return (struct ant__field){name, known ? ANT__INTEGER : ANT__ABSENT, .integer = (int64_t)value};
}

static struct ant__field real(const char *name, double value, bool known) {
    return (struct ant__field){name, known ? ANT__REAL : ANT__ABSENT, .real = value};
}

static struct ant__field text(const char *name, const char *value) {
    return (struct ant__field){name, value ? ANT__TEXT : ANT__ABSENT, .text = value};
}

static struct ant__field group(const char *name, const struct ant__field *fields, size_t count,
                               bool known) {
    return (struct ant__field){name, known ? ANT__GROUP : ANT__ABSENT, count, .group = fields};
}

static struct ant__field renamed(const char *name, struct ant__field field) {
    field.name = name;
    return field;
}

static void print(const struct ant__field *report) {
    static ant_lock_t lock;
    ant_lock(&lock);
    if (strcmp(ant__options.format, "json") == 0) {
        ant__print_json(report);
        putchar('\n');
    } else if (strcmp(ant__options.format, "csv") == 0) {
        ant__print_csv(report);
    } else {
        ant__print_text(report);
    }
    ant_unlock(&lock);
}

static uint64_t executing(const uint64_t *cycles) {
    return cycles[HAL_COMPUTE] + cycles[HAL_RUNTIME];
}

/* To the milliwatt. */
static double mean_watts(const struct hal_device_counters *counters) {
    double seconds = (double)counters->cycles / (double)hal_clock_hz();
    return (double)(uint64_t)((double)counters->picojoules / 1e9 / seconds + 0.5) / 1e3;
}

void ant__report_print(const struct ant__report *report) {
    static const char *const timings[] = {
        [HAL_NATIVE] = "native", [HAL_IDEAL] = "ideal", [HAL_CHIP] = "chip"};
    const struct hal_device_counters *counters = &report->span.counters;
    bool modelled = hal_timing() != HAL_NATIVE;

    const struct ant__field activities[] = {
        integer("compute", counters->hart_cycles[HAL_COMPUTE], modelled),
        integer("communication", counters->hart_cycles[HAL_COMMUNICATION], modelled),
        integer("runtime", counters->hart_cycles[HAL_RUNTIME], modelled),
        integer("idle", counters->hart_cycles[HAL_IDLE], modelled),
    };
    /* CAP Bench's Table III. A master on an I/O hart is not one of the slaves. */
    const uint64_t *all = counters->hart_cycles;
    const uint64_t *master = counters->main_cycles;
    uint64_t apart = ant__chip.io_harts != 0;
    const struct ant__field times[] = {
        integer("master", executing(master), modelled),
        integer("slave", (executing(all) - apart * executing(master)) / ant__chip.harts, modelled),
        integer("communication",
                (all[HAL_COMMUNICATION] - apart * master[HAL_COMMUNICATION]) / ant__chip.harts,
                modelled),
    };
    const struct ant__field fields[] = {
        integer("schema", SCHEMA, true),
        text("app", report->app),
        text("class", report->class),
        renamed("params", report->params),
        text("input_crc32", report->input_crc32),
        text("version", ANT_VERSION),
        text("board", HAL_BOARD_NAME),
        text("timing", timings[hal_timing()]),
        text("chip", modelled ? ant__options.chip : NULL),
        text("chip_crc32", modelled ? ant__options.chip_crc32 : NULL),
        integer("vector", ant_vector_bits(), ant_vector_bits()),
        integer("shuffle", ant__options.shuffle - 1, ant__options.shuffle),
        integer("harts", hal_machine.hart_count, true),
        integer("io_harts", ant__chip.io_harts, true),
        integer("clusters", ant__chip.clusters, true),
        integer("scratch", ant__chip.scratch_size, true),
        integer("stack", ant__options.stack, true),
        text("stacks_in", ant__chip.stacks_in_dram ? "dram" : "scratch"),
        integer("cycles", counters->cycles, true),
        text("cycles_are", modelled ? NULL : HAL_BOARD_CYCLES_ARE),
        integer("instructions", counters->instructions, modelled),
        group("hart_cycles", activities, COUNT(activities), modelled),
        group("time", times, COUNT(times), modelled),
        integer("dma_bytes", counters->dma_bytes, true),
        integer("scratch_peak", report->span.scratch_peak, true),
        real("energy_joules", (double)counters->picojoules / 1e12, modelled),
        real("power_watts", modelled ? mean_watts(counters) : 0, modelled),
        renamed("lock_waits", report->span.lock_waits),
        renamed("result", report->result),
        text("check", report->check),
        renamed("verified", report->verified),
    };
    struct ant__field whole = group(NULL, fields, COUNT(fields), true);
    print(&whole);
    ant_free((void *)report->span.lock_waits.group);
}
