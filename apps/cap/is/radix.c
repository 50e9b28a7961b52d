#include "apps/cap/is/radix.h"

#define INLINE static inline __attribute__((always_inline))

enum { COUNTER_SHIFT = sizeof(union counter) == 8 ? 3 : 2 };

/* A single shift both extracts a digit and scales it to a counter's size. It is to the left for
 * the lowest digits, so each loop over keys is compiled for either direction. Copying a key's top
 * bit upwards keeps the order, and is what a 64-bit core's load does anyway. */
INLINE union counter *counter_of(union counter *counters, uint32_t loaded, struct digit digit,
                                 bool left) {
    uintptr_t key = (uintptr_t)(int32_t)loaded;
    key = left ? key << (COUNTER_SHIFT - digit.shift) : key >> (digit.shift - COUNTER_SHIFT);
    return (union counter *)((char *)counters + (key & (values_of(digit) - 1) << COUNTER_SHIFT));
}

INLINE void count_keys(union counter *counters, const uint32_t *keys, struct range share,
                       struct digit digit, bool left) {
#pragma GCC unroll 16
    for (size_t i = share.first; i < share.end; i++)
        counter_of(counters, keys[i], digit, left)->bytes += sizeof *keys;
}

INLINE void move_keys(union counter *counters, const uint32_t *keys, struct range share,
                      struct digit digit, bool left) {
#pragma GCC unroll 16
    for (size_t i = share.first; i < share.end; i++) {
        uint32_t key = keys[i];
        *counter_of(counters, key, digit, left)->next++ = key;
    }
}

static union counter *counters_of(const struct team *team, unsigned rank) {
    return team->counters + ((size_t)rank << team->max_bits);
}

void is_radix_count(const struct team *team, size_t count, struct digit digit) {
    union counter *counters = counters_of(team, team->rank);
    __builtin_memset(counters, 0, values_of(digit) * sizeof *counters);
    if (digit.shift < COUNTER_SHIFT)
        count_keys(counters, team->keys, team_share(team, count), digit, true);
    else
        count_keys(counters, team->keys, team_share(team, count), digit, false);
}

/* Turns counts that are `stride` apart into places from `next` on. Returns the place after. */
INLINE uint32_t *place(union counter *counter, size_t count, size_t stride, uint32_t *next) {
#pragma GCC unroll 16
    for (size_t i = 0; i < count; i++) {
        uintptr_t bytes = counter[i * stride].bytes;
        counter[i * stride].next = next;
        next = (uint32_t *)((char *)next + bytes);
    }
    return next;
}

/* Each hart takes some of the digit's values, and gives all harts their places for those. */
static void place_together(const struct team *team, struct digit digit) {
    struct range values = team_share(team, values_of(digit));
    size_t bytes = 0;
    ant_cluster_barrier();
    for (unsigned rank = 0; rank < team->size; rank++) {
        const union counter *counters = counters_of(team, rank);
#pragma GCC unroll 16
        for (size_t value = values.first; value < values.end; value++)
            bytes += counters[value].bytes;
    }

    uint32_t *next = team->spare + team_sum_before(team, bytes / sizeof *next);
    struct team own = *team; /* so that storing a counter cannot be taken to change it */
    for (size_t value = values.first; value < values.end; value++)
        next = place(own.counters + value, own.size, (size_t)1 << own.max_bits, next);
    ant_cluster_barrier();
}

void is_radix_move(struct team *team, size_t count, struct digit digit) {
    union counter *counters = counters_of(team, team->rank);
    uint32_t *keys = team->keys;
    if (team->size > 1)
        place_together(team, digit);
    else
        place(counters, values_of(digit), 1, team->spare);

    if (digit.shift < COUNTER_SHIFT)
        move_keys(counters, keys, team_share(team, count), digit, true);
    else
        move_keys(counters, keys, team_share(team, count), digit, false);
    team->keys = team->spare;
    team->spare = keys;
    team_barrier(team);
}
