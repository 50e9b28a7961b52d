/* Topologies, ports, links and the reservation tables under them. One way takes 10 cycles and 2 a
 * hop, and a port moves 8 bytes a cycle. */
#include "tests/host/rig.h"

CASE(a_reservation_table_lets_an_early_booking_pass_a_later_one) {
    build(1, 1, NULL);
    struct reservation_table *port = reservation_tables(1, 8, 1 << 16);
    CHECK_EQUAL(reservation_stream(&port, 1, 1600, 8000), 2600);
    CHECK_EQUAL(reservation_stream(&port, 1, 160, 80), 170);
    CHECK_EQUAL(reservation_stream(&port, 1, 1700, 80), 2610);
    CHECK_EQUAL(reservation_stream(&port, 1, 1584, 256), 2626); /* half before, half after */
}

CASE(a_path_is_as_fast_as_its_narrowest_part) {
    build(1, 1, NULL);
    struct reservation_table *path[] = {reservation_tables(1, 64, 1 << 16),
                                        reservation_tables(1, 8, 1 << 16)};
    CHECK_EQUAL(reservation_stream(path, 2, 0, 6400), 800);
}

/* Sixteen clusters make a grid of 4 by 4, or a ring. */
CASE(each_topology_has_its_distances) {
    static const unsigned to[] = {0, 1, 3, 8, 10, 15};
    static const struct {
        const char *chip;
        unsigned hops[6];
    } table[] = {
        {"network.topology=torus", {0, 1, 1, 2, 4, 2}},
        {"network.topology=mesh", {0, 1, 3, 2, 4, 6}},
        {"network.topology=ring", {0, 1, 3, 8, 6, 1}},
        {"network.topology=crossbar", {0, 1, 1, 1, 1, 1}},
    };
    for (size_t row = 0; row < sizeof table / sizeof *table; row++) {
        build(16, 1, table[row].chip);
        for (size_t i = 1; i < 6; i++)
            CHECK_EQUAL(touch(harts, KIND_LOAD, scratch_of(to[i])),
                        2 * (10 + 2 * table[row].hops[i]));
    }
}

/* When the second of two transfers of 3,200 bytes ends. Alone, it takes 400 cycles at a port, and
 * 1,600 on a link. */
static uint64_t beside(const char *chip, int from, int to, int second_from, int second_to) {
    build(16, 1, chip);
    memory_stream((unsigned)from, from, to, 0, 3200);
    return memory_stream((unsigned)second_from, second_from, second_to, 0, 3200);
}

#define NARROW(topology) "network.link_bytes_per_cycle=2 network.topology=" topology

CASE(a_mesh_routes_along_the_row_first) {
    CHECK_EQUAL(beside(NARROW("mesh"), 0, 6, 1, 3), 3200);  /* both go from 1 to 2 */
    CHECK_EQUAL(beside(NARROW("mesh"), 0, 6, 3, 10), 3200); /* from 2 to 6 */
    CHECK_EQUAL(beside(NARROW("mesh"), 0, 6, 4, 7), 1600);
    CHECK_EQUAL(beside(NARROW("mesh"), 0, 6, 2, 1), 1600); /* each way has its own link */
    CHECK_EQUAL(beside("network.topology=mesh", 0, 6, 1, 3), 400);
}

CASE(a_torus_and_a_ring_take_the_shorter_way) {
    CHECK_EQUAL(beside(NARROW("mesh"), 0, 3, 1, 2), 3200);
    CHECK_EQUAL(beside(NARROW("torus"), 0, 3, 1, 2), 1600);
    CHECK_EQUAL(beside(NARROW("torus"), 0, 12, 1, 12), 3200);
    CHECK_EQUAL(beside(NARROW("ring"), 14, 1, 15, 2), 3200);
    CHECK_EQUAL(beside(NARROW("ring"), 14, 1, 5, 6), 1600);
}

CASE(a_crossbar_contends_only_at_its_ends) {
    CHECK_EQUAL(beside(NARROW("crossbar"), 0, 2, 1, 3), 1600);
    CHECK_EQUAL(beside(NARROW("crossbar"), 0, 2, 1, 2), 3200);
    CHECK_EQUAL(beside("network.topology=crossbar", 0, 2, 1, 3), 400);
    CHECK_EQUAL(beside("network.topology=crossbar", 0, 2, 1, 2), 800);
    CHECK_EQUAL(beside("network.topology=crossbar", 0, 2, 0, 3), 800);
}

/* Three words cross the link from 2 to 3, which takes 4 cycles over each. */
CASE(messages_queue_for_a_link) {
    build(16, 1, NARROW("ring"));
    for (unsigned i = 0; i < 3; i++)
        CHECK_EQUAL(touch(&harts[i], KIND_STORE, scratch_of(i + 3)), 10 + 3 * 2 + 4 * i);
    CHECK_EQUAL(model.link_bytes, 3 * 3 * 8);
}

/* Two channels' controllers sit at routers 0 and 8. */
CASE(dram_lies_at_its_controllers_if_links_contend) {
    build(16, 1, "dram.channels=2 network.link_bytes_per_cycle=64 network.topology=ring");
    CHECK_EQUAL(touch(&harts[1], KIND_LOAD, line_at(0)), 100 + 2 * 1 * 2);
    CHECK_EQUAL(touch(&harts[1], KIND_LOAD, line_at(1)), 100 + 2 * 7 * 2);
}
