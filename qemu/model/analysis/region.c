/* Opens and closes the window for the region that was asked for, and follows the doorbells.
 *
 * The firmware reads the counters as a marked region begins and ends. Outside those, its first
 * reading is the start of a program, and its second the end (runtime/libc/summary.c). */
#include "analysis/analysis.h"

#include "device/device.h"

#include <stdlib.h>

/* A marked region that has begun. */
struct mark {
    struct mark *earlier;
    uint64_t thread, number, depth;
    struct hal_device_counters counters;
    struct name name;
};

static struct mark *marks;
static struct name first_name; /* of the marked regions that overlap */
static uint64_t calls, last_return;
static uint64_t began, serial_at_beginning, instructions_at_beginning;
static bool has_begun, has_ended;

static bool covers_whole_run(void) {
    return request.region == REGION_ALL || request.region == REGION_MARKED_OR_ALL;
}

static uint64_t instructions(void) {
    uint64_t sum = 0;
    for (unsigned i = 0; i < model.layout.harts; i++)
        sum += model.harts[i]->instructions;
    return sum;
}

void analyses_start(void) {
    record("clusters", model.layout.clusters);
    const struct hal_device_hart *table = model_ram(model.layout.hart_table, 0);
    for (unsigned i = 0; i < model.layout.harts; i++)
        record("hart", i, model.harts[i]->cluster, table[i].stack_bottom, table[i].stack_top);
    phases_start();
    if (request.observes)
        observers_start();
    if (request.fast_forward)
        device_fast_forward(true);
    if (covers_whole_run()) /* a program without a C library never says that it begins */
        window_open(0);
}

static void begin_program(uint64_t time) {
    phases_forget_work(); /* harts may still be on their way to sleep after booting */
    phases_update(time);
    if (request.region != REGION_MARKED)
        window_discard();
    has_begun = true;
    began = time;
    instructions_at_beginning = instructions();
    serial_at_beginning = phases_serial_cycles(time);
    if (covers_whole_run())
        window_open(time);
    else if (request.fast_forward)
        device_fast_forward(true);
}

static void end_program(uint64_t time, bool is_partial) {
    if (has_ended)
        return;
    has_ended = true;
    time = max_u64(time, began);
    if (window_is_open)
        window_close(time);
    window_record(request.region == REGION_MARKED ? &first_name : NULL, is_partial);
    record("program", time - began,
           min_u64(time - began, phases_serial_cycles(time) - serial_at_beginning),
           instructions() - instructions_at_beginning, phases_harts_used());
}

void analyses_finish(uint64_t time, bool is_partial) {
    end_program(time, is_partial);
    record("finished", time);
    request_flush();
}

static struct name name_at(uint64_t address) {
    struct name name = {0};
    for (const uint8_t *byte; name.length < MAX_NAME && (byte = model_ram(address++, 1)) && *byte;)
        name.bytes[name.length++] = *byte;
    return name;
}

static struct mark **innermost_mark(const struct hart *hart) {
    struct mark **link = &marks;
    while (*link && (*link)->thread != phases_thread_on(hart))
        link = &(*link)->earlier;
    return link;
}

static const struct hal_device_counters *counters_given_to(const struct hart *hart) {
    return model_ram(hart->registers->argument[0], sizeof(struct hal_device_counters));
}

static void begin_mark(const struct hart *hart) {
    static uint64_t count;
    const struct mark *outer = *innermost_mark(hart);
    struct mark *mark = xrealloc(NULL, sizeof *mark);
    *mark = (struct mark){marks,
                          phases_thread_on(hart),
                          count++,
                          outer ? outer->depth + 1 : 0,
                          *counters_given_to(hart),
                          name_at(hart->registers->argument[1])};
    if (request.region == REGION_MARKED_OR_ALL) {
        request.region = REGION_MARKED;
        window_discard();
    }
    if (request.region == REGION_MARKED && !marks) {
        first_name = mark->name;
        window_open(hart->clock);
    }
    marks = mark;
}

static void end_mark(const struct hart *hart, struct mark **link) {
    struct mark *mark = *link;
    *link = mark->earlier;
    if (request.region == REGION_MARKED && request.report) {
        struct hal_device_counters totals = {0};
        counters_add_growth(&totals, &mark->counters, counters_given_to(hart));
        record_list("name", mark->name.bytes, mark->name.length);
        counters_record(&totals);
        record("mark", mark->number, mark->depth);
    }
    free(mark);
    if (request.region == REGION_MARKED && !marks) {
        window_close(hart->clock);
        window_record(&first_name, false);
    }
}

void region_on_phase(uint64_t time) {
    if (request.region != REGION_PARALLEL || has_ended || window_is_open == phase_is_parallel)
        return;
    (phase_is_parallel ? window_open : window_close)(time);
}

void region_on_call(uint64_t time) {
    if (!calls++ && !has_ended)
        window_open(time);
}

void region_on_return(uint64_t time) {
    last_return = max_u64(last_return, time);
    if (!--calls && window_is_open)
        window_close(last_return);
}

void analyses_before_command(const struct hart *hart, uint32_t command) {
    if (!is_sleep(command))
        return;
    phases_sleep(hart, command);
    if (request.scaling)
        scaling_begin_wait(hart);
}

void analyses_after_command(const struct hart *hart, uint32_t command) {
    const uint64_t *argument = hart->registers->argument;
    struct mark **mark = command == HAL_DEVICE_COUNTERS ? innermost_mark(hart) : NULL;
    if (is_sleep(command))
        phases_resume(hart, command);
    else if (command == HAL_DEVICE_WAKE)
        phases_wake(hart, argument[0], argument[1]);
    else if (command == HAL_DEVICE_BEGIN_SPAN && !has_ended)
        begin_mark(hart);
    else if (!mark || has_ended)
        return;
    else if (*mark)
        end_mark(hart, mark);
    else if (!has_begun)
        begin_program(hart->clock);
    else
        end_program(hart->clock, false);
}
