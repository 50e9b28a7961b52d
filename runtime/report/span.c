/* Measures spans, and makes timed regions of them. */
#include <antler/private/report.h>

#include <string.h>

#include "runtime/debug/names.h"
#include "runtime/kernel/chip.h"
#include "runtime/kernel/console.h"
#include "runtime/memory/heap.h"

void ant__span_begin(struct ant__span *span, const char *name, bool outermost) {
    span->outermost = outermost;
    if (outermost) {
        ant__reset_scratch_peak();
        ant__reset_lock_waits();
    }
    hal_begin_span(&span->counters, name);
}

void ant__span_end(struct ant__span *span) {
    struct hal_device_counters now;
    struct hal_device_counters *then = &span->counters;
    hal_counters(&now);

    then->cycles = now.cycles - then->cycles;
    then->instructions = now.instructions - then->instructions;
    then->dma_bytes = now.dma_bytes - then->dma_bytes;
    then->picojoules_high =
        now.picojoules_high - then->picojoules_high - (now.picojoules < then->picojoules);
    then->picojoules = now.picojoules - then->picojoules;
    for (int i = 0; i < HAL_ACTIVITIES; i++) {
        then->hart_cycles[i] = now.hart_cycles[i] - then->hart_cycles[i];
        then->main_cycles[i] = now.main_cycles[i] - then->main_cycles[i];
    }
    for (int i = 0; HAL_BOARD_HAS_DEVICE && i < HAL_MEMORY_COUNTS; i++)
        then->memory[i] = now.memory[i] - then->memory[i];
    span->scratch_peak = ant__scratch_peak();
    span->lock_waits = span->outermost ? ant__lock_waits() : (struct ant__field){0};
}

void ant__fast_forward(bool on) {
    hal_fast_forward(on);
}

void ant__progress(const char *app, const char *phase) {
    ant__console_write(CHANNEL_PROGRESS, app, strlen(app));
    ant__console_write(CHANNEL_PROGRESS, ": ", 2);
    ant__console_write(CHANNEL_PROGRESS, phase, strlen(phase));
    ant__console_write(CHANNEL_PROGRESS, "\n", 1);
}

struct region {
    struct region *outer;
    struct region *next; /* in the order in which they began */
    struct ant__span span;
    char name[];
};

static __thread struct region *innermost, *latest;

void ant_region_begin(const char *name) {
    size_t size = strlen(name) + 1;
    struct region *region = ant_alloc(ANT_DRAM, sizeof *region + size);
    if (!region)
        ant_panic("DRAM has no room for the region %s", name);
    memcpy(region->name, name, size);
    region->outer = innermost;
    region->next = NULL;
    if (innermost)
        latest->next = region;
    innermost = latest = region;
    ant__span_begin(&region->span, region->name, !region->outer);
}

void ant_region_end(void) {
    struct region *region = innermost;
    if (!region)
        ant_panic("it ends a region, but has begun none");
    ant__span_end(&region->span);
    innermost = region->outer;

    while (!innermost && region) {
        struct region *next = region->next;
        ant__report_print(&(struct ant__report){.app = region->name, .span = region->span});
        ant_free(region);
        region = next;
    }
}
