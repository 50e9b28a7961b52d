/* Scratch, DRAM, the default chip's cache and atomics, and what the quantum does to them. */
#include "tests/host/rig.h"

CASE(scratch_costs_by_distance) {
    build(4, 1, NULL);
    CHECK_EQUAL(touch(harts, KIND_LOAD, scratch_of(0)), 0);
    CHECK_EQUAL(touch(harts, KIND_STORE, scratch_of(1)), 12);
    CHECK_EQUAL(touch(harts, KIND_LOAD, scratch_of(1)), 24);
    CHECK_EQUAL(touch(harts, KIND_LOAD, scratch_of(3)), 28);
    CHECK_EQUAL(harts->spent[HAL_COMMUNICATION], 12 + 24 + 28);
}

CASE(a_bank_serves_a_word_a_cycle) {
    build(1, 4, "cluster.banks=4");
    for (unsigned i = 0; i < 4; i++)
        CHECK_EQUAL(touch(hart_at(i, 0), KIND_LOAD, scratch_of(0) + 8 * i), 0);
    for (unsigned i = 0; i < 4; i++)
        CHECK_EQUAL(touch(hart_at(i, 160), KIND_LOAD, scratch_of(0) + 4 * 8 * i), i);
}

/* Each of four channels has 16 of the 64 bytes a cycle, and so takes 4 cycles over a line. */
CASE(lines_queue_for_their_own_channel) {
    build(8, 1, "dram.channels=4");
    for (unsigned i = 0; i < 8; i++)
        CHECK_EQUAL(touch(hart_at(i, 0), KIND_LOAD, line_at(i)), 100 + i / 4 * 4);
    for (unsigned i = 0; i < 8; i++)
        CHECK_EQUAL(touch(hart_at(i, 1600), KIND_LOAD, line_at(8 + 4 * i)), 100 + i * 4);
}

CASE(writes_may_have_a_bandwidth_of_their_own) {
    build(2, 1, "dram.bytes_per_cycle=4");
    CHECK_EQUAL(memory_stream(0, PLACE_DRAM, 0, 0, 6400), 1600);
    CHECK_EQUAL(memory_stream(1, 1, PLACE_DRAM, 0, 6400), 3200);
    build(2, 1, "dram.bytes_per_cycle=4 dram.write_bytes_per_cycle=8");
    CHECK_EQUAL(memory_stream(0, PLACE_DRAM, 0, 0, 6400), 1600);
    CHECK_EQUAL(memory_stream(1, 1, PLACE_DRAM, 0, 6400), 800);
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
    touch(&harts[0], KIND_LOAD, DRAM);
    touch(&harts[1], KIND_LOAD, DRAM);
    CHECK_EQUAL(touch(&harts[0], KIND_STORE, DRAM), 24);
    work(&harts[1], 1000);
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
    compare_with_lockstep(share_falsely, 4, 1, 4 * WRITES * 24);
}
