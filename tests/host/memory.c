/* Scratch, the network, DRAM, the caches, atomics and the calendars under them. */
#include "tests/host/rig.h"

CASE(a_calendar_lets_an_early_booking_pass_a_later_one) {
    struct calendar port;
    struct calendar *path = &port;
    calendar_init(&port, 8, 1 << 16);
    CHECK_EQUAL(calendar_book(&path, 1, 1600, 8000), 2600);
    CHECK_EQUAL(calendar_book(&path, 1, 160, 80), 170);
    CHECK_EQUAL(calendar_book(&path, 1, 1700, 80), 2610);
    CHECK_EQUAL(calendar_book(&path, 1, 1584, 256), 2626); /* half before, half after */
}

CASE(a_path_is_as_fast_as_its_narrowest_part) {
    struct calendar wide;
    struct calendar narrow;
    calendar_init(&wide, 64, 1 << 16);
    calendar_init(&narrow, 8, 1 << 16);
    CHECK_EQUAL(calendar_book((struct calendar *[]){&wide, &narrow}, 2, 0, 6400), 800);
}

CASE(the_torus_wraps_round) {
    build(16, 1, NULL);
    CHECK_EQUAL(network_one_way(&model, 0, 1), 12);
    CHECK_EQUAL(network_one_way(&model, 0, 3), 12);
    CHECK_EQUAL(network_one_way(&model, 0, 15), 14);
    CHECK_EQUAL(network_one_way(&model, 0, 10), 18);
}

CASE(scratch_costs_by_distance) {
    build(4, 1, NULL);
    CHECK_EQUAL(touch(harts, KIND_LOAD, scratch_of(0)), 0);
    CHECK_EQUAL(touch(harts, KIND_STORE, scratch_of(1)), 12);
    CHECK_EQUAL(touch(harts, KIND_LOAD, scratch_of(1)), 24);
    CHECK_EQUAL(touch(harts, KIND_LOAD, scratch_of(3)), 28);
    CHECK_EQUAL(harts->spent[HAL_COMMUNICATION], 12 + 24 + 28);
}

CASE(the_cache_keeps_the_two_latest_lines_of_a_set) {
    enum { WAY = 4096 };
    build(1, 1, NULL);
    CHECK_EQUAL(touch(harts, KIND_LOAD, DRAM), 100);
    CHECK_EQUAL(touch(harts, KIND_STORE, DRAM + 56), 0);
    CHECK_EQUAL(touch(harts, KIND_LOAD, DRAM + WAY), 100);
    CHECK_EQUAL(touch(harts, KIND_LOAD, DRAM), 0);
    CHECK_EQUAL(touch(harts, KIND_LOAD, DRAM + 2 * WAY), 100);
    CHECK_EQUAL(touch(harts, KIND_LOAD, DRAM), 0);
    CHECK_EQUAL(touch(harts, KIND_LOAD, DRAM + WAY), 100);
}

CASE(a_write_takes_the_line_from_other_harts) {
    build(2, 1, NULL);
    harts[0].limit = harts[1].limit = NEVER;
    model.queued = 0; /* one caller plays both harts */
    touch(&harts[0], KIND_LOAD, DRAM);
    touch(&harts[1], KIND_LOAD, DRAM);
    CHECK_EQUAL(touch(&harts[0], KIND_STORE, DRAM), 24);
    CHECK_EQUAL(touch(&harts[1], KIND_LOAD, DRAM), 24);
    CHECK_EQUAL(touch(&harts[1], KIND_LOAD, DRAM), 0);
}

static void add_to_one_word(struct hart *hart) {
    for (int i = 0; i < 100; i++)
        touch(hart, KIND_ATOMIC, scratch_of(0));
}

CASE(atomics_on_one_word_queue) {
    build(1, 8, NULL);
    CHECK_EQUAL(run(add_to_one_word), 8 * 100 * 2);
}

/* Running ahead by a quantum must cost about what running in lockstep does. */
static void compare_with_lockstep(void (*function)(struct hart *), unsigned clusters,
                                  unsigned harts_each, uint64_t least) {
    build(clusters, harts_each, "model.quantum=1");
    uint64_t lockstep = run(function);
    CHECK_BETWEEN(lockstep, least, 2 * least);
    build(clusters, harts_each, NULL);
    CHECK_BETWEEN(run(function), lockstep * 90 / 100, lockstep * 115 / 100);
}

enum { LINES = 1000, WRITES = 4000 };

static void stream(struct hart *hart) {
    for (uint64_t line = 0; line < LINES; line++)
        touch(hart, KIND_LOAD, DRAM + ((uint64_t)hart->index * LINES + line) * 64);
}

CASE(an_idle_port_charges_no_false_waits) {
    compare_with_lockstep(stream, 1, 4, LINES * 101);
}

CASE(a_full_port_bounds_its_cluster) {
    compare_with_lockstep(stream, 1, 32, 32 * LINES * 64 / 8);
}

static void share_falsely(struct hart *hart) {
    for (int i = 0; i < WRITES; i++) {
        touch(hart, KIND_STORE, DRAM + 8 * hart->index);
        work(hart, 30);
    }
}

CASE(false_sharing_costs_what_it_does_in_lockstep) {
    compare_with_lockstep(share_falsely, 4, 1, WRITES * 50);
}
