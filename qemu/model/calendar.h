/* Calendars: who has booked a port or the DRAM, and when.
 *
 * Harts run up to a quantum apart, so their accesses reach a resource out of time order. One
 * "busy until" time would make an early access wait for a later one. A calendar instead keeps the
 * bytes booked in each short slot of time, and an access waits only for slots that are full. */
#ifndef MODEL_CALENDAR_H
#define MODEL_CALENDAR_H

#include <stddef.h>
#include <stdint.h>

#define CALENDAR_SLOT_CYCLES 16

struct calendar {
    uint64_t bytes_per_cycle;
    uint64_t full_from, full_until; /* a span known to be full, which bookings skip */
    size_t slot_mask;
    struct calendar_slot *slots; /* a ring */
};

/* The calendar remembers `horizon` cycles. Time that is further than that before its latest
 * booking counts as full. */
void calendar_init(struct calendar *calendar, uint32_t bytes_per_cycle, uint64_t horizon);

/* Books `bytes` through all `count` calendars at once, from `time` on. Returns when the last byte
 * has passed. */
uint64_t calendar_book(struct calendar *const *path, unsigned count, uint64_t time, uint64_t bytes);

#endif
