#include "apps/micro/latency/ring.h"

#include "apps/helpers/share.h"

enum { CALIBRATION_TURNS = 64, TRIES = 3 };

static double cycles_a_call, cycles_a_turn;

#define DEFINE_CHASE(name, loads)                                                                  \
    static __attribute__((noinline)) uint64_t name(void **place, size_t turns) {                   \
        void *at = *place;                                                                         \
        uint64_t start = ant_cycles();                                                             \
        do {                                                                                       \
            _Pragma("GCC unroll 32") for (int i = 0; i < (loads); i++) at = *(void *volatile *)at; \
        } while (--turns);                                                                         \
        uint64_t cycles = cycles_since(start);                                                     \
        *place = at;                                                                               \
        return cycles;                                                                             \
    }
DEFINE_CHASE(chase, RING_TURN)
DEFINE_CHASE(chase_twice_as_far, 2 * RING_TURN)

static double best_on_one_word(uint64_t (*function)(void **, size_t), size_t turns) {
    void *word = &word;
    uint64_t best = UINT64_MAX;
    for (int i = 0; i < TRIES; i++) {
        uint64_t cycles = function(&word, turns);
        best = cycles < best ? cycles : best;
    }
    return (double)best;
}

static double turn_of(uint64_t (*function)(void **, size_t)) {
    return (best_on_one_word(function, 1 + CALIBRATION_TURNS) - best_on_one_word(function, 1)) /
           CALIBRATION_TURNS;
}

void ring_calibrate(void) {
    double turn = turn_of(chase);
    cycles_a_turn = 2 * turn - turn_of(chase_twice_as_far);
    cycles_a_call = best_on_one_word(chase, 1) - turn;
}

/* The place after `place`. Modulo a power of two, 4k + 1 times a number plus an odd one visits
 * every number; those that are too large are stepped over. */
static size_t next_place(const struct ring *ring, size_t place) {
    if (ring->in_order || ring->places == 1)
        return (place + 1) % ring->places;
    uint32_t mask = UINT32_MAX >> __builtin_clz((uint32_t)ring->places - 1);
    do
        place = ((uint32_t)place * 0x9e3779b5U + 0x7f4a7c15U) & mask;
    while (place >= ring->places);
    return place;
}

void ring_link(const struct ring *ring) {
    for (size_t place = 0; place < ring->places; place++) {
        char *word = ring->start + place * ring->stride;
        *(void **)word = word + ring->partner;
        *(void **)(word + ring->partner) = ring->start + next_place(ring, place) * ring->stride;
    }
}

static void *after(const struct ring *ring, size_t loads) {
    size_t place = 0;
    for (size_t steps = (ring->partner ? loads / 2 : loads) % ring->places; steps; steps--)
        place = next_place(ring, place);
    return ring->start + place * ring->stride;
}

double ring_chase(const struct ring *ring, size_t loads, bool *wrong_end) {
    size_t turns = divide_up(loads, RING_TURN);
    void *at = ring->start;
    best_on_one_word(chase, 1); /* fetches its instructions */
    double cycles = (double)chase(&at, turns);
    cycles -= cycles_a_call + cycles_a_turn * (double)turns;
    *wrong_end |= at != after(ring, turns * RING_TURN);
    return cycles > 0 ? cycles / (double)(turns * RING_TURN) : 0;
}
