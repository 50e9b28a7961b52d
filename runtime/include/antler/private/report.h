/* Measuring a span and reporting it: what timed regions and the apps' harness share. Not public. */
#ifndef ANTLER_PRIVATE_REPORT_H
#define ANTLER_PRIVATE_REPORT_H

#include "hal/device.h"

#include <stdbool.h>
#include <stddef.h>

enum ant__kind {
    ANT__ABSENT,
    ANT__INTEGER,
    ANT__UNSIGNED,
    ANT__REAL,
    ANT__TEXT,
    ANT__TRUTH,
    ANT__LIST,
    ANT__GROUP
};

struct ant__field {
    const char *name;
    enum ant__kind kind;
    size_t count;   /* of a list or a group */
    size_t columns; /* of a list that is shown as rows, or 0 */
    union {
        int64_t integer; /* or a truth */
        double real;
        const char *text;
        const int32_t *list;
        const struct ant__field *group;
    };
};

struct ant__span {
    struct hal_device_counters counters; /* the difference, once it has ended */
    size_t scratch_peak;
    bool outermost;
    struct ant__field lock_waits; /* printing the report frees its members */
};

/* The peak of scratch is measured from the last beginning that was `outermost`. */
void ant__span_begin(struct ant__span *span, const char *name, bool outermost);
void ant__span_end(struct ant__span *span);

/* Goes round work outside any span, which the chip model may then simulate in less detail. */
void ant__fast_forward(bool on);

/* What is NULL or absent is left out. */
struct ant__report {
    const char *app, *class, *input_crc32, *check;
    struct ant__field params, result, check_share, verified;
    struct ant__span span;
};

/* To standard output, in the format that the boot arguments ask for. */
void ant__report_print(const struct ant__report *report);

/* Prints a field's value as JSON. */
void ant__print_json(const struct ant__field *field);

/* Tells the host what a long run is busy with. */
void ant__progress(const char *app, const char *phase);

#endif
