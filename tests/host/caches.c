/* The L2s, the prefetcher, the store buffer and misses in flight. DRAM takes 100 cycles and an L2
 * 10. An L1 has two ways of 64 lines. */
#include "tests/host/rig.h"

#define L2 "l2.size=32768 l2.ways=4 "
#define WIDE                                                                                       \
    "network.bytes_per_cycle=1024 dram.bytes_per_cycle=1024 " /* so that nothing queues            \
                                                               */

enum { L1_LINES = 128, L2_LINES = 512, LATER = 1600 };

/* The cycles that it takes to access those lines in order, a cycle each and its stall. */
static uint64_t walk(struct hart *hart, enum kind kind, int first, int count, int step) {
    uint64_t start = hart->clock;
    for (int i = 0; i < count; i++)
        touch(hart, kind, line_at((uint64_t)(first + (int64_t)i * step)));
    return hart->clock - start;
}

static uint64_t load_lines(struct hart *hart, int count) {
    return walk(hart, KIND_LOAD, 0, count, 1);
}

CASE(an_l2_serves_what_fits_it) {
    build(1, 1, L2);
    CHECK_EQUAL(load_lines(harts, L2_LINES), L2_LINES * 111);
    CHECK_EQUAL(load_lines(harts, L2_LINES), L2_LINES * 11);
    load_lines(harts, 2 * L2_LINES);
    CHECK_EQUAL(load_lines(harts, 2 * L2_LINES), 2 * L2_LINES * 111);
}

CASE(a_private_l2_gets_a_line_from_another) {
    build(2, 1, L2);
    load_lines(&harts[0], 1);
    CHECK_EQUAL(touch(hart_at(1, LATER), KIND_LOAD, DRAM), 10 + 2 * 12);
    CHECK_EQUAL(model.dram_read_bytes, 64);
}

CASE(an_l2_takes_what_it_evicts_from_the_l1) {
    build(1, 1, L2);
    touch(harts, KIND_STORE, DRAM);
    for (int i = 1; i <= 4; i++) { /* the L2 does not see these hits, and ages the line */
        CHECK_EQUAL(touch(harts, KIND_LOAD, DRAM), 0);
        touch(harts, KIND_LOAD, line_at((uint64_t)i * L2_LINES / 4));
    }
    CHECK_EQUAL(model.dram_write_bytes, 64);
    CHECK_EQUAL(touch(harts, KIND_LOAD, DRAM), 110);
}

CASE(a_clusters_l2_serves_its_harts) {
    build(2, 2, L2 "l2.sharing=cluster");
    load_lines(&harts[0], 1);
    CHECK_EQUAL(touch(hart_at(1, LATER), KIND_LOAD, DRAM), 10);
    CHECK_EQUAL(touch(&harts[1], KIND_STORE, DRAM), 10 + 10); /* and the probe of hart 0 */
    CHECK_EQUAL(touch(hart_at(2, 2 * LATER), KIND_LOAD, DRAM), 10 + 2 * 12);
    CHECK_EQUAL(touch(hart_at(3, 3 * LATER), KIND_LOAD, DRAM), 10);
}

/* On a ring of four, the slices are 10, 12, 14 and 12 cycles from hart 0. */
CASE(a_sliced_l2_is_as_large_as_all_its_slices) {
    build(4, 1, L2 WIDE "l2.sharing=sliced network.topology=ring");
    CHECK_EQUAL(touch(harts, KIND_LOAD, line_at(2)), 14 + 10 + 100 + 14);
    CHECK_EQUAL(touch(hart_at(2, LATER), KIND_LOAD, line_at(2)), 10 + 10 + 10);
    load_lines(harts, 4 * L2_LINES);
    CHECK_EQUAL(load_lines(harts, 4 * L2_LINES), 4 * L2_LINES * (1 + 2 * 12 + 10));
}

CASE(a_sliced_l2_takes_write_backs) {
    build(4, 1, L2 "l2.sharing=sliced");
    walk(harts, KIND_STORE, 0, 4 * L2_LINES, 1);
    CHECK_EQUAL(harts->counts[HAL_WRITEBACKS], 4 * L2_LINES - L1_LINES);
    CHECK_EQUAL(model.dram_write_bytes, 0);
    walk(harts, KIND_LOAD, 4 * L2_LINES, 4 * L2_LINES, 1);
    CHECK_EQUAL(model.dram_write_bytes, 4 * L2_LINES * 64);
}

/* Line n + 4 is asked for as the hart comes to line n, so five lines are on their way at once. */
CASE(a_stream_overlaps_its_misses_either_way) {
    for (int step = -1; step <= 1; step += 2) {
        build(1, 1, WIDE "prefetch.streams=1 prefetch.distance=4");
        walk(harts, KIND_LOAD, 2000, 100, step);
        CHECK_EQUAL(walk(harts, KIND_LOAD, 2000 + 100 * step, 500, step), 500 / 5 * 101);
        CHECK_EQUAL(harts->counts[HAL_L1_MISSES], 2);
        CHECK_EQUAL(harts->counts[HAL_PREFETCHES], 600 - 2 + 4);
    }
}

CASE(a_stream_into_the_l2_leaves_the_l1_to_miss) {
    build(1, 1, L2 WIDE "prefetch.streams=1 prefetch.distance=4 prefetch.level=2");
    load_lines(harts, 100);
    CHECK_EQUAL(walk(harts, KIND_LOAD, 100, 500, 1), 500 / 5 * 111);
    CHECK_EQUAL(harts->counts[HAL_L1_MISSES], 600);
}

CASE(a_stride_starts_no_stream) {
    build(1, 1, "prefetch.streams=1");
    CHECK_EQUAL(walk(harts, KIND_LOAD, 0, 100, 2), 100 * 101);
    CHECK_EQUAL(harts->counts[HAL_PREFETCHES], 0);
}

CASE(a_prefetch_takes_no_line_from_a_writer) {
    build(2, 1, "prefetch.streams=1");
    touch(&harts[1], KIND_STORE, line_at(3));
    load_lines(hart_at(0, LATER), 3);
    CHECK_EQUAL(touch(hart_at(1, 2 * LATER), KIND_STORE, line_at(3)), 0);
}

CASE(a_store_waits_only_for_room_in_the_buffer) {
    build(1, 1, WIDE "core.store_buffer=4");
    CHECK_EQUAL(walk(harts, KIND_STORE, 0, 4, 1), 4);
    CHECK_EQUAL(touch(harts, KIND_STORE, line_at(3) + 8), 0); /* it joins its line's entry */
    CHECK_EQUAL(touch(harts, KIND_STORE, line_at(4)), 100 - 5);
    memory_drain(harts);
    CHECK_EQUAL(harts->clock, 5 * 100); /* one miss at a time */
}

CASE(a_load_waits_for_a_line_that_a_store_has_asked_for) {
    build(1, 1, "core.store_buffer=4");
    touch(harts, KIND_STORE, DRAM);
    CHECK_EQUAL(touch(harts, KIND_LOAD, DRAM + 8), 100 - 1);
}

CASE(misses_in_flight_divide_the_latency) {
    build(1, 1, WIDE "cache.mshrs=4");
    CHECK_EQUAL(load_lines(harts, 4), 4);
    CHECK_EQUAL(walk(harts, KIND_LOAD, 4, 400, 1), 400 / 4 * 100);
}

static uint64_t energy_of_a_walk(const char *settings) {
    struct hal_device_counters counters;
    build(4, 1, settings);
    load_lines(harts, 100);
    counters_read(harts->clock, &counters);
    return counters.picojoules;
}

/* The one channel's controller is at router 0, with hart 0, and the slices are 1 hop away on
 * average. A line goes from the one to the other, and back. */
CASE(energy_counts_the_l2_the_links_and_the_prefetcher) {
#define CHIP L2 "l2.sharing=sliced network.link_bytes_per_cycle=8 prefetch.streams=1 "
    uint64_t all = energy_of_a_walk(CHIP);
    CHECK_EQUAL(all - energy_of_a_walk(CHIP "energy.l2_access=0"), 108 * 100);
    CHECK_EQUAL(all - energy_of_a_walk(CHIP "energy.prefetch=0"), 106 * 20);
    CHECK_EQUAL(all - energy_of_a_walk(CHIP "energy.link_byte=0"), 108 * 2 * 64);
}
