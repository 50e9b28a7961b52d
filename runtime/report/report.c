/* A report's fields, in order. docs/report.md describes each field. */
#include <stdio.h>
#include <string.h>

#include "runtime/kernel/chip.h"
#include "runtime/kernel/options.h"
#include "runtime/report/format.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

enum { SCHEMA = 1, MAX_FIELDS = 36 };

/* These fill a field in place. Returning one would double this file's code. */
static void set_integer(struct ant__field *field, const char *name, uint64_t value, bool known) {
    *field =
        (struct ant__field){name, known ? ANT__UNSIGNED : ANT__ABSENT, .integer = (int64_t)value};
}

static void set_real(struct ant__field *field, const char *name, double value, bool known) {
    *field = (struct ant__field){name, known ? ANT__REAL : ANT__ABSENT, .real = value};
}

static void set_text(struct ant__field *field, const char *name, const char *value) {
    *field = (struct ant__field){name, value ? ANT__TEXT : ANT__ABSENT, .text = value};
}

static void set_group(struct ant__field *field, const char *name, const struct ant__field *members,
                      size_t count, bool known) {
    *field = (struct ant__field){name, known ? ANT__GROUP : ANT__ABSENT, count, .group = members};
}

static void set_copy(struct ant__field *field, const char *name, const struct ant__field *from) {
    *field = *from;
    field->name = name;
}

/* Not on the stack, which may have only 4 KiB. */
static struct {
    ant_lock_t lock;
    size_t count;
    struct ant__field fields[MAX_FIELDS];
} draft;

static struct ant__field *add(void) {
    return &draft.fields[draft.count++];
}

static void print_draft(void) {
    struct ant__field report = {NULL, ANT__GROUP, draft.count, .group = draft.fields};
    if (strcmp(ant__options.format, "json") == 0) {
        ant__print_json(&report);
        putchar('\n');
    } else if (strcmp(ant__options.format, "csv") == 0) {
        ant__print_csv(&report);
    } else {
        ant__print_text(&report);
    }
}

static uint64_t executing(const uint64_t *cycles) {
    return cycles[HAL_COMPUTE] + cycles[HAL_RUNTIME];
}

static double picojoules(const struct hal_device_counters *counters) {
    return (double)counters->picojoules_high * 0x1p64 + (double)counters->picojoules;
}

/* To the milliwatt. */
static double mean_watts(const struct hal_device_counters *counters) {
    double seconds = (double)counters->cycles / (double)hal_clock_hz();
    return (double)(uint64_t)(picojoules(counters) / 1e9 / seconds + 0.5) / 1e3;
}

/* These two are only for boards that the model can run. */
static void add_set(void) {
    if (HAL_BOARD_HAS_DEVICE)
        set_text(add(), "set", ant__options.set);
}

static void add_memory(const uint64_t *counts) {
    static const char *const names[HAL_MEMORY_COUNTS] = {
        "l1_hits",          "l1_misses",       "l2_hits",         "l2_misses",
        "coherence_misses", "invalidations",   "writebacks",      "prefetches",
        "fetch_misses",     "remote_accesses", "dram_read_bytes", "dram_write_bytes"};
    static struct ant__field fields[HAL_MEMORY_COUNTS];
    if (!HAL_BOARD_HAS_DEVICE)
        return;
    bool known = hal_timing() == HAL_CHIP;
    for (int i = 0; i < HAL_MEMORY_COUNTS; i++)
        set_integer(&fields[i], names[i], counts[i], known);
    set_group(add(), "memory", fields, HAL_MEMORY_COUNTS, known);
}

static void add_job(const struct ant__report *report, bool modelled) {
    static const char *const timings[] = {
        [HAL_NATIVE] = "native", [HAL_IDEAL] = "ideal", [HAL_CHIP] = "chip"};
    set_integer(add(), "schema", SCHEMA, true);
    set_text(add(), "app", report->app);
    set_text(add(), "class", report->class);
    set_copy(add(), "params", &report->params);
    set_text(add(), "input_crc32", report->input_crc32);
    set_text(add(), "version", ANT_VERSION);
    set_text(add(), "board", HAL_BOARD_NAME);
    set_text(add(), "timing", timings[hal_timing()]);
    set_text(add(), "chip", modelled ? ant__options.chip : NULL);
    set_text(add(), "chip_crc32", modelled ? ant__options.chip_crc32 : NULL);
}

static void add_machine(void) {
    set_integer(add(), "vector", ant_vector_bits(), ant_vector_bits());
    set_integer(add(), "shuffle", ant__options.shuffle - 1, ant__options.shuffle);
    set_integer(add(), "harts", hal_machine.hart_count, true);
    set_integer(add(), "io_harts", ant__chip.io_harts, true);
    set_integer(add(), "clusters", ant__chip.clusters, true);
    set_integer(add(), "scratch", ant__chip.scratch_size, true);
    set_integer(add(), "stack", ant__options.stack, true);
    if (ant__options.time_slice)
        set_integer(add(), "time_slice", ant__options.time_slice - 1, true);
    set_text(add(), "stacks_in", ant__chip.stacks_in_dram ? "dram" : "scratch");
}

static void add_cycles(const struct hal_device_counters *counters, bool modelled) {
    static const char *const names[HAL_ACTIVITIES] = {[HAL_COMPUTE] = "compute",
                                                      [HAL_COMMUNICATION] = "communication",
                                                      [HAL_RUNTIME] = "runtime",
                                                      [HAL_IDLE] = "idle"};
    static struct ant__field activities[HAL_ACTIVITIES];
    static struct ant__field times[3];
    const uint64_t *all = counters->hart_cycles;
    for (int i = 0; i < HAL_ACTIVITIES; i++)
        set_integer(&activities[i], names[i], all[i], modelled);

    /* CAP Bench's Table III. A master on an I/O hart is not one of the slaves. */
    const uint64_t *master = counters->main_cycles;
    uint64_t apart = ant__chip.io_harts != 0;
    uint64_t slaves = executing(all) - apart * executing(master);
    uint64_t communication = all[HAL_COMMUNICATION] - apart * master[HAL_COMMUNICATION];
    set_integer(&times[0], "master", executing(master), modelled);
    set_integer(&times[1], "slave", slaves / ant__chip.harts, modelled);
    set_integer(&times[2], "communication", communication / ant__chip.harts, modelled);

    bool sums_fit = modelled && counters->cycles <= UINT64_MAX / hal_machine.hart_count;
    set_integer(add(), "cycles", counters->cycles, true);
    set_text(add(), "cycles_are", modelled ? NULL : HAL_BOARD_CYCLES_ARE);
    set_integer(add(), "instructions", counters->instructions, modelled);
    set_group(add(), "hart_cycles", activities, COUNT(activities), sums_fit);
    set_group(add(), "time", times, COUNT(times), sums_fit);
}

static void add_outcome(const struct ant__report *report, bool modelled) {
    const struct hal_device_counters *counters = &report->span.counters;
    set_integer(add(), "dma_bytes", counters->dma_bytes, true);
    set_integer(add(), "scratch_peak", report->span.scratch_peak, true);
    set_real(add(), "energy_joules", picojoules(counters) / 1e12, modelled);
    set_real(add(), "power_watts", modelled ? mean_watts(counters) : 0, modelled);
    set_copy(add(), "lock_waits", &report->span.lock_waits);
    set_copy(add(), "result", &report->result);
    set_text(add(), "check", report->check);
}

/* In CSV, what schema 1 did not have at first comes last, so that the rest keep their places. */
static __attribute__((noinline)) void write_draft(const struct ant__report *report) {
    bool modelled = hal_timing() != HAL_NATIVE;
    bool csv = strcmp(ant__options.format, "csv") == 0;
    draft.count = 0;
    add_job(report, modelled);
    if (!csv)
        add_set();
    add_machine();
    add_cycles(&report->span.counters, modelled);
    if (!csv)
        add_memory(report->span.counters.memory);
    add_outcome(report, modelled);
    if (!csv)
        set_copy(add(), "check_share", &report->check_share);
    set_copy(add(), "verified", &report->verified);
    if (csv) {
        set_copy(add(), "check_share", &report->check_share);
        add_memory(report->span.counters.memory);
        add_set();
    }
}

void ant__report_print(const struct ant__report *report) {
    ant_lock(&draft.lock);
    write_draft(report);
    print_draft();
    ant_unlock(&draft.lock);
    ant_free((void *)report->span.lock_waits.group);
}
