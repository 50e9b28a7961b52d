/* Reservation tables: who has booked a port, a link, a bank or DRAM, and when.
 *
 * Harts run some way apart, so their accesses reach a resource out of time order. One "busy until"
 * time would make an early access wait for a later one. A reservation table instead keeps the bytes
 * booked in each short slot of time, and an access queues only behind those of its own slot.
 *
 * Accesses overtake DMA's streams, as an arbiter would let them. */
#ifndef MODEL_NETWORK_RESERVATION_H
#define MODEL_NETWORK_RESERVATION_H

#include "sim/util.h"

enum { RESERVATION_SLOT_CYCLES = 16, RESERVATION_FRACTION_BITS = 40 };

struct reservation_slot {
    uint32_t number; /* the low bits of its time / RESERVATION_SLOT_CYCLES */
    uint32_t booked; /* bytes */
};

/* Slots that have been reused count as full. */
struct reservation_ring {
    struct reservation_slot *slots;
    uint32_t mask, stride;
    uint64_t latest;                /* the highest number booked */
    uint64_t full_from, full_until; /* numbers known to be full, which bookings skip */
};

struct reservation_table {
    uint32_t bytes_per_cycle, capacity; /* of a slot */
    uint64_t cycles_per_byte;           /* in fixed point, which spares a division */
    uint64_t streamed_until;
    uint64_t bytes, wait_cycles; /* totals; only accesses count their waits */
    struct reservation_ring accesses, streams;
} __attribute__((aligned(64)));

/* Makes `count` tables. Streams may book `stream_horizon` cycles ahead before earlier time counts
 * as full. */
struct reservation_table *reservation_tables(size_t count, uint32_t bytes_per_cycle,
                                             uint64_t stream_horizon);

static inline struct reservation_slot *reservation_slot(const struct reservation_ring *ring,
                                                        uint64_t number) {
    return &ring->slots[(number & ring->mask) * ring->stride];
}

/* Books a stream through all `count` tables at once, from `time` on. Returns when its last byte has
 * passed. */
uint64_t reservation_stream(struct reservation_table *const *path, unsigned count, uint64_t time,
                            uint64_t bytes);

/* The general case of reservation_book(). */
uint64_t reservation_queue(struct reservation_table *table, uint64_t time, uint32_t bytes);

/* Books an access that arrives at `time`, and returns when its turn comes. */
static inline uint64_t reservation_book(struct reservation_table *table, uint64_t time,
                                        uint32_t bytes) {
    struct reservation_ring *ring = &table->accesses;
    uint64_t number = time / RESERVATION_SLOT_CYCLES;
    struct reservation_slot *slot = reservation_slot(ring, number);
    uint32_t booked = slot->booked & -(uint32_t)(slot->number == (uint32_t)number);
    if (booked + bytes > table->capacity || number + ring->mask < ring->latest ||
        time < table->streamed_until)
        return reservation_queue(table, time, bytes);

    *slot = (struct reservation_slot){(uint32_t)number, booked + bytes};
    ring->latest = max_u64(ring->latest, number);
    uint64_t turn =
        max_u64(time, number * RESERVATION_SLOT_CYCLES +
                          (booked * table->cycles_per_byte >> RESERVATION_FRACTION_BITS));
    table->bytes += bytes;
    table->wait_cycles += turn - time;
    return turn;
}

#endif
