/* The coherence protocols. On the crossbar, any other cluster is 12 cycles away. */
#include "tests/host/rig.h"

#define CROSSBAR "network.topology=crossbar "

enum { TRIP = 12, LATER = 1600 };

static const struct instruction load_reserved = {
    .kind = KIND_ATOMIC, .reserves = true, .operands.writes = 1};

/* Hart 0 has the first line dirty. */
static void build_with_owner(unsigned clusters, const char *settings) {
    build(clusters, 1, settings);
    touch(harts, KIND_STORE, DRAM);
}

CASE(a_dirty_line_comes_from_its_owner_and_is_written_back) {
    build_with_owner(2, CROSSBAR);
    CHECK_EQUAL(touch(hart_at(1, LATER), KIND_LOAD, DRAM), 2 * TRIP);
    CHECK_EQUAL(model.dram_read_bytes, 64);
    CHECK_EQUAL(model.dram_write_bytes, 64);
    CHECK_EQUAL(network.out[0].bytes, 2 * 64);
    CHECK_EQUAL(touch(hart_at(0, 2 * LATER), KIND_LOAD, DRAM), 0);
    CHECK_EQUAL(touch(harts, KIND_STORE, DRAM), 2 * TRIP);
}

CASE(a_writer_takes_a_dirty_line_without_a_write_back) {
    build_with_owner(2, CROSSBAR);
    CHECK_EQUAL(touch(hart_at(1, LATER), KIND_STORE, DRAM), 2 * TRIP);
    CHECK_EQUAL(model.dram_write_bytes, 0);
}

static uint64_t invalidate(unsigned sharers, const char *settings) {
    build(sharers + 1, 1, settings);
    for (unsigned i = 0; i <= sharers; i++)
        touch(&harts[i], KIND_LOAD, DRAM);
    uint64_t stall = touch(hart_at(0, LATER), KIND_STORE, DRAM);
    CHECK_EQUAL(harts->counts[HAL_INVALIDATIONS], sharers);
    return stall;
}

/* They leave one a cycle, or as fast as the port takes their 8 bytes. */
CASE(each_sharer_adds_to_an_invalidation) {
    for (unsigned n = 1; n < RIG_HARTS; n = 2 * n + 1) {
        CHECK_EQUAL(invalidate(n, CROSSBAR), 2 * TRIP + n - 1);
        CHECK_EQUAL(invalidate(n, CROSSBAR "network.bytes_per_cycle=2"), 2 * TRIP + 4 * (n - 1));
    }
}

CASE(writers_of_one_line_take_turns) {
    build_with_owner(RIG_HARTS, CROSSBAR "coherence.latency=5");
    for (unsigned i = 1; i < RIG_HARTS; i++)
        CHECK_EQUAL(touch(hart_at(i, LATER), KIND_STORE, DRAM), i * (5 + 2 * TRIP));
}

CASE(readers_of_a_clean_line_overlap) {
    build(4, 1, "dram.bytes_per_cycle=1024");
    for (unsigned i = 0; i < 4; i++)
        CHECK_EQUAL(touch(&harts[i], KIND_LOAD, DRAM), 100);
}

/* Harts 1 and 2 write at once. The first has the line after two trips, and the second's probe
 * reaches it a trip later. */
static void queue_two_writers(void) {
    build_with_owner(3, CROSSBAR);
    touch(hart_at(1, LATER), KIND_STORE, DRAM + 8);
    touch(hart_at(2, LATER), KIND_STORE, DRAM + 16);
}

CASE(a_hart_keeps_a_line_until_the_probe_arrives) {
    queue_two_writers();
    CHECK_EQUAL(touch(&harts[1], KIND_LOAD, DRAM + 8), 0);
    CHECK_EQUAL(touch(&harts[1], KIND_ATOMIC, DRAM + 24), 1);
    CHECK_EQUAL(touch(hart_at(1, LATER + 3 * TRIP - 1), KIND_STORE, DRAM + 16), 0);
    CHECK_EQUAL(touch(&harts[1], KIND_STORE, DRAM + 16), 3 * TRIP); /* behind hart 2 */
}

CASE(a_load_that_sees_a_queued_write_waits_for_it) {
    queue_two_writers();
    CHECK_EQUAL(touch(hart_at(1, LATER + 2 * TRIP + 1), KIND_LOAD, DRAM + 16), 4 * TRIP - 1);
}

CASE(a_readers_probe_takes_only_the_right_to_write) {
    build_with_owner(2, CROSSBAR);
    touch(hart_at(1, LATER), KIND_LOAD, DRAM);
    CHECK_EQUAL(touch(hart_at(0, LATER + TRIP - 1), KIND_STORE, DRAM), 0);
    CHECK_EQUAL(touch(harts, KIND_STORE, DRAM), 3 * TRIP);
}

CASE(a_load_reserved_holds_off_probes_until_its_store_conditional) {
    build_with_owner(3, CROSSBAR);
    CHECK_EQUAL(execute(hart_at(1, LATER), load_reserved, DRAM), 2 * TRIP + 1);
    CHECK_EQUAL(touch(hart_at(2, LATER), KIND_STORE, DRAM), 2 * TRIP + 32 + TRIP);

    build_with_owner(3, CROSSBAR);
    execute(hart_at(1, LATER), load_reserved, DRAM);
    CHECK_EQUAL(touch(&harts[1], KIND_STORE_CONDITIONAL, DRAM), 1);
    CHECK_EQUAL(touch(hart_at(2, LATER), KIND_STORE, DRAM), 4 * TRIP);
}

CASE(a_distributed_directory_adds_the_trip_to_the_home) {
    build(8, 1, "network.topology=ring coherence.protocol=distributed");
    CHECK_EQUAL(touch(harts, KIND_STORE, line_at(3)), 16 + 100);
    CHECK_EQUAL(touch(hart_at(1, LATER), KIND_STORE, line_at(3)), 14 + 16 + 12);
}

CASE(a_broadcast_hub_serves_as_many_as_it_has_trackers) {
    build(4, 1,
          "coherence.protocol=broadcast coherence.trackers=2 coherence.latency=7 "
          "dram.bytes_per_cycle=1024");
    for (unsigned i = 0; i < 4; i++) /* the trips to the hub and back hold no tracker */
        CHECK_EQUAL(touch(&harts[i], KIND_LOAD, line_at(i)), 10 + (1 + i / 2) * 107 + 10);
}

CASE(a_hubs_probe_delays_running_harts_and_waits_for_a_cache_that_has_just_been_filled) {
    build(1, 3, "coherence.protocol=broadcast coherence.probe=5 coherence.hold=8");
    CHECK_EQUAL(touch(hart_at(0, 1000), KIND_LOAD, line_at(0)), 10 + 100 + 10);
    /* That probe has taken 5 cycles. Its own arrives at 1122, and hart 0 takes none until 1128. */
    CHECK_EQUAL(touch(hart_at(1, 1097), KIND_LOAD, line_at(1)), 5 + 120 + 6);
    CHECK_EQUAL(touch(hart_at(2, LATER), KIND_LOAD, line_at(2)), 2 * 5 + 120);
}

CASE(a_miss_waits_while_its_dirty_victim_is_read_out) {
    build(1, 1, "cache.size=64 cache.ways=1 cache.writeback=15");
    touch(harts, KIND_STORE, line_at(0));
    CHECK_EQUAL(touch(hart_at(0, LATER), KIND_LOAD, line_at(1)), 15 + 100);
    CHECK_EQUAL(touch(hart_at(0, 2 * LATER), KIND_LOAD, line_at(2)), 100);
}

CASE(a_clusters_memory_may_be_cached) {
    build(1, 1, "cluster.memory=dram");
    CHECK_EQUAL(touch(harts, KIND_LOAD, scratch_of(0)), 100);
    CHECK_EQUAL(touch(harts, KIND_LOAD, scratch_of(0)), 0);
}

/* Three lines in turn, in two ways. After a miss the next line is still there half of the time,
 * and after a hit it never is: so two accesses in three miss. Under LRU all would. */
CASE(random_replacement_keeps_part_of_a_ring) {
    build(1, 1, "cache.size=128 cache.replacement=random");
    for (unsigned i = 0; i < 30000; i++)
        touch(harts, KIND_LOAD, line_at(i % 3));
    CHECK(harts->counts[HAL_L1_MISSES] > 19700 && harts->counts[HAL_L1_MISSES] < 20300);
}
