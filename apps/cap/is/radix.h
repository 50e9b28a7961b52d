/* A stable counting sort by one digit, in scratch.
 *
 * A team does it: one hart, or all the harts of a cluster. Each has its own copy of the struct,
 * and all make the same calls. */
#ifndef APPS_CAP_IS_RADIX_H
#define APPS_CAP_IS_RADIX_H

#include "apps/helpers/share.h"

/* `bits` bits of a key, from bit `shift` up. */
struct digit {
    unsigned shift, bits;
};

/* First the bytes of a hart's keys that have some digit, then where the next of them goes. */
union counter {
    uintptr_t bytes;
    uint32_t *next;
};

struct team {
    unsigned rank, size;
    /* Three buffers change roles: a pass moves `keys` to `spare`, while DMA has the third. */
    uint32_t *keys, *spare, *in_flight;
    union counter *counters; /* 2^max_bits for each hart */
    unsigned max_bits;
    size_t *words; /* one for each hart, for prefix sums and reductions */
};

static inline size_t values_of(struct digit digit) {
    return (size_t)1 << digit.bits;
}

static inline unsigned bit_length(size_t value) {
    unsigned length = 0;
    for (; value; value >>= 1)
        length++;
    return length;
}

static inline void team_barrier(const struct team *team) {
    if (team->size > 1)
        ant_cluster_barrier();
}

static inline struct range team_share(const struct team *team, size_t count) {
    return share_of(count, team->rank, 1, team->size);
}

/* An exclusive prefix sum over the ranks. Put a barrier between two calls. */
static inline size_t team_sum_before(const struct team *team, size_t amount) {
    team->words[team->rank] = amount;
    team_barrier(team);
    size_t sum = 0;
    for (unsigned rank = 0; rank < team->rank; rank++)
        sum += team->words[rank];
    return sum;
}

/* Hands the keys over to DMA, and takes those that it has brought. */
static inline void team_swap_buffers(struct team *team) {
    uint32_t *brought = team->in_flight;
    team->in_flight = team->keys;
    team->keys = brought;
}

/* The two halves of a pass over the first `count` keys. The second starts and ends with a barrier,
 * and leaves the result in `keys`. */
void is_radix_count(const struct team *team, size_t count, struct digit digit);
void is_radix_move(struct team *team, size_t count, struct digit digit);

/* After a pass, how many keys have a digit of at most `value`. */
static inline size_t radix_end_of(const struct team *team, size_t value) {
    const union counter *last = team->counters + ((size_t)(team->size - 1) << team->max_bits);
    return (size_t)(last[value].next - team->keys);
}

#endif
