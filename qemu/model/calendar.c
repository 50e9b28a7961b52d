#include "calendar.h"

#include "util.h"

struct calendar_slot {
    uint64_t number : 44;
    uint64_t booked : 20; /* bytes */
};

void calendar_init(struct calendar *calendar, uint32_t bytes_per_cycle, uint64_t horizon) {
    size_t slots = 1;
    while (slots * CALENDAR_SLOT_CYCLES < horizon)
        slots *= 2;
    *calendar = (struct calendar){
        .bytes_per_cycle = bytes_per_cycle,
        .slot_mask = slots - 1,
        .slots = zeroed(slots, sizeof *calendar->slots),
    };
}

static uint64_t capacity(const struct calendar *calendar) {
    return calendar->bytes_per_cycle * CALENDAR_SLOT_CYCLES;
}

static struct calendar_slot *slot_at(struct calendar *calendar, uint64_t time) {
    uint64_t number = time / CALENDAR_SLOT_CYCLES;
    struct calendar_slot *slot = &calendar->slots[number & calendar->slot_mask];
    if (slot->number < number)
        *slot = (struct calendar_slot){.number = number};
    return slot;
}

/* The bytes of the slot at `time` that are gone: booked, or already past. */
static uint64_t gone(struct calendar *calendar, uint64_t time) {
    const struct calendar_slot *slot = slot_at(calendar, time);
    if (slot->number != time / CALENDAR_SLOT_CYCLES)
        return capacity(calendar);
    return max_u64(slot->booked, time % CALENDAR_SLOT_CYCLES * calendar->bytes_per_cycle);
}

static uint64_t slot_start(uint64_t time) {
    return time - time % CALENDAR_SLOT_CYCLES;
}

/* The first time from `time` on with room. Remembering the span that it crossed keeps a long
 * queue from being walked by each newcomer. */
static uint64_t first_room(struct calendar *calendar, uint64_t time) {
    uint64_t from = slot_start(time);
    if (time >= calendar->full_from && time < calendar->full_until) {
        from = calendar->full_from;
        time = calendar->full_until;
    }
    while (gone(calendar, time) == capacity(calendar)) {
        time = slot_start(time) + CALENDAR_SLOT_CYCLES;
        calendar->full_from = from;
        calendar->full_until = time;
    }
    return time;
}

uint64_t calendar_book(struct calendar *const *path, unsigned count, uint64_t time,
                       uint64_t bytes) {
    uint64_t done = time;
    while (bytes) {
        for (unsigned i = 0; i < count; i++)
            time = first_room(path[i], time);
        uint64_t share = bytes;
        for (unsigned i = 0; i < count; i++)
            share = min_u64(share, capacity(path[i]) - gone(path[i], time));
        for (unsigned i = 0; i < count && share; i++) {
            uint64_t cycles = divide_up(gone(path[i], time) + share, path[i]->bytes_per_cycle);
            done = max_u64(done, slot_start(time) + cycles);
            slot_at(path[i], time)->booked += share;
        }
        bytes -= share;
        time = slot_start(time) + CALENDAR_SLOT_CYCLES;
    }
    return done;
}
