/* The window within which the analyses count. It is the sum of one or more spans. */
#include "analysis/analysis.h"

#include "device/device.h"

#include <unistd.h>

bool window_is_open;

static uint64_t opened, closed; /* its latest span */
static uint64_t spans, serial_cycles, serial_at_opening;

void window_open(uint64_t time) {
    opened = spans ? max_u64(time, closed) : time;
    spans += !spans || opened > closed;
    window_is_open = true;
    serial_at_opening = phases_serial_cycles(opened);
    if (request.fast_forward)
        device_fast_forward(false);
    meter_start(opened);
    if (request.observes)
        observers_open(opened);
}

void window_close(uint64_t time) {
    closed = max_u64(time, opened);
    if (request.observes)
        observers_close(closed);
    meter_stop(closed);
    serial_cycles += min_u64(closed - opened, phases_serial_cycles(closed) - serial_at_opening);
    window_is_open = false;
    if (request.fast_forward)
        device_fast_forward(true);
    if (request.trace)
        record("span", opened, closed);
}

static void reset(void) {
    spans = serial_cycles = 0;
    meter_reset();
    observers_reset();
}

void window_record(const struct name *name, bool is_partial) {
    struct hal_device_counters totals = meter_totals();
    if (!spans)
        return;
    if (request.observes)
        observers_record(totals.cycles);
    if (name)
        record_list("name", name->bytes, name->length);
    counters_record(&totals);
    record("window", spans, serial_cycles, is_partial);
    if (request.observes) /* the host looks for it when the span's report comes */
        request_flush();
    reset();
}

void window_discard(void) {
    window_is_open = false;
    reset();
    record_list("discard", NULL, 0);
    rewind(request.timeline);
    if (ftruncate(fileno(request.timeline), 0))
        die("cannot empty the timeline's temporary file");
}
