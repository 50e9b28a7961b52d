#include "network/reservation.h"

#include "sim/model.h"

/* How far ahead of their harts accesses may be booked, as when they queue for a line. */
enum { ACCESS_HORIZON = 1 << 15 };

static uint32_t slots_for(uint64_t horizon) {
    uint32_t slots = 1;
    while ((uint64_t)slots * RESERVATION_SLOT_CYCLES < horizon)
        slots *= 2;
    return slots;
}

/* The tables' slots for one time lie side by side, so that the host's caches hold the present. */
struct reservation_table *reservation_tables(size_t count, uint32_t bytes_per_cycle,
                                             uint64_t stream_horizon) {
    uint64_t horizon = 2 * (uint64_t)model.chip.model_quantum + ACCESS_HORIZON;
    uint32_t access_slots = slots_for(horizon);
    uint32_t stream_slots = slots_for(max_u64(stream_horizon, horizon));
    struct reservation_slot *accesses = alloc_zeroed(count * access_slots, sizeof *accesses);
    struct reservation_slot *streams = alloc_sparse(count * stream_slots, sizeof *streams);
    struct reservation_table *tables = alloc_zeroed(count, sizeof *tables);
    for (size_t i = 0; i < count; i++)
        tables[i] = (struct reservation_table){
            .bytes_per_cycle = bytes_per_cycle,
            .capacity = bytes_per_cycle * RESERVATION_SLOT_CYCLES,
            .cycles_per_byte = divide_up(UINT64_C(1) << RESERVATION_FRACTION_BITS, bytes_per_cycle),
            .accesses = {&accesses[i], access_slots - 1, (uint32_t)count},
            .streams = {&streams[i * stream_slots], stream_slots - 1, 1},
        };
    return tables;
}

static uint32_t booked_in(const struct reservation_ring *ring, uint64_t number) {
    const struct reservation_slot *slot = reservation_slot(ring, number);
    return slot->number == (uint32_t)number ? slot->booked : 0;
}

/* Whether a later time has taken that slot's place in the ring. */
static bool is_reused(const struct reservation_ring *ring, uint64_t number) {
    if (number + ring->mask >= ring->latest)
        return false;
    const struct reservation_slot *slot = reservation_slot(ring, number);
    uint32_t later = slot->number - (uint32_t)number;
    return slot->booked && later && later <= ring->latest - number;
}

static void add(struct reservation_ring *ring, uint64_t number, uint32_t bytes) {
    *reservation_slot(ring, number) =
        (struct reservation_slot){(uint32_t)number, booked_in(ring, number) + bytes};
    ring->latest = max_u64(ring->latest, number);
}

/* The bytes of a slot that are not there for a booking in that ring. */
static inline uint32_t taken(const struct reservation_table *table,
                             const struct reservation_ring *ring, uint64_t number) {
    return booked_in(&table->accesses, number) +
           (ring == &table->streams ? booked_in(ring, number) : 0);
}

/* The first slot from `number` on with room. Remembering the span that it crossed keeps a long
 * queue from being walked by each newcomer. */
static inline uint64_t first_room(const struct reservation_table *table,
                                  struct reservation_ring *ring, uint64_t number) {
    uint64_t from = number;
    if (number >= ring->full_from && number <= ring->full_until) {
        from = ring->full_from;
        number = ring->full_until;
    }
    while (taken(table, ring, number) >= table->capacity || is_reused(ring, number)) {
        ring->full_from = from;
        ring->full_until = ++number;
    }
    return number;
}

static uint64_t stream(struct reservation_table *const *path, unsigned count, uint64_t time,
                       uint64_t bytes) {
    uint64_t done = time;
    for (uint64_t number = time / RESERVATION_SLOT_CYCLES; bytes; number++) {
        for (unsigned i = 0; i < count; i++)
            number = first_room(path[i], &path[i]->streams, number);
        uint64_t start = number * RESERVATION_SLOT_CYCLES;
        uint64_t past = time > start ? time - start : 0;
        uint64_t share = bytes;
        /* NOLINTNEXTLINE(clang-analyzer-core.VLASize): a path has its two ends */
        uint64_t gone[count]; /* booked, or already past */
        for (unsigned i = 0; i < count; i++) {
            gone[i] =
                max_u64(taken(path[i], &path[i]->streams, number), past * path[i]->bytes_per_cycle);
            share = min_u64(share, path[i]->capacity - min_u64(gone[i], path[i]->capacity));
        }
        for (unsigned i = 0; i < count && share; i++) {
            done = max_u64(done, start + divide_up(gone[i] + share, path[i]->bytes_per_cycle));
            add(&path[i]->streams, number, (uint32_t)share);
        }
        bytes -= share;
    }
    for (unsigned i = 0; i < count; i++)
        path[i]->streamed_until = max_u64(path[i]->streamed_until, done);
    return done;
}

uint64_t reservation_stream(struct reservation_table *const *path, unsigned count, uint64_t time,
                            uint64_t bytes) {
    for (unsigned i = 0; i < count; i++)
        path[i]->bytes += bytes;
    return stream(path, count, time, bytes);
}

/* What an access has just taken from streams goes to the end of their queue. */
static void displace(struct reservation_table *table, uint64_t number, uint32_t bytes) {
    uint32_t booked = taken(table, &table->streams, number);
    if (booked > table->capacity)
        stream(&table, 1, (number + 1) * RESERVATION_SLOT_CYCLES,
               min_u64(bytes, booked - table->capacity));
}

uint64_t reservation_queue(struct reservation_table *table, uint64_t time, uint32_t bytes) {
    struct reservation_ring *ring = &table->accesses;
    uint64_t number = time / RESERVATION_SLOT_CYCLES;
    for (uint32_t left = bytes; left;) {
        number = first_room(table, ring, number);
        uint32_t share = (uint32_t)min_u64(left, table->capacity - booked_in(ring, number));
        add(ring, number, share);
        if (time < table->streamed_until)
            displace(table, number, share);
        left -= share;
    }
    /* Its turn is as long before its last byte as it would take alone. */
    uint64_t end = booked_in(ring, number) * table->cycles_per_byte;
    int64_t offset = (int64_t)(end - bytes * table->cycles_per_byte) >> RESERVATION_FRACTION_BITS;
    int64_t wait = (int64_t)(number * RESERVATION_SLOT_CYCLES - time) + offset;
    table->bytes += bytes;
    table->wait_cycles += wait > 0 ? (uint64_t)wait : 0;
    return wait > 0 ? time + (uint64_t)wait : time;
}
