/* Operands, and the bus; tests/programs/costs.c times the rest. The encodings are the assembler's.
 */
#include "tests/host/rig.h"

#define X(n) (UINT64_C(1) << (n))
#define F(n) X(32 + (n))

static struct chip chip_with_delays(void) {
    struct chip chip = chip_with("delay.load=3");
    CHECK(chip_set(&chip, "delay.multiply=2") && chip_set(&chip, "delay.shift=1"));
    return chip;
}

CASE(instructions_have_their_operands) {
    static const struct {
        uint32_t bits;
        struct operands operands;
    } table[] = {
        {0x0005b503, {X(11), 3, 10, 0, 10, 0, 0}},                /* ld a0, 0(a1) */
        {0x0005b507, {X(11), 3, 42, 0, 42, 0, 0}},                /* fld fa0, 0(a1) */
        {0x00a5b023, {X(10) | X(11), 0, 0, 0, 0, 0, 0}},          /* sd a0, 0(a1) */
        {0x00a5b027, {F(10) | X(11), 0, 0, 0, 0, 0, 0}},          /* fsd fa0, 0(a1) */
        {0x00c5b52f, {X(11) | X(12), 3, 10, 0, 10, 0, 0}},        /* amoadd.d a0, a2, (a1) */
        {0x02c58533, {X(11) | X(12), 2, 10, 0, 10, 0, 0}},        /* mul a0, a1, a2 */
        {0x40c5d53b, {X(11) | X(12), 1, 10, 0, 10, 0, 0}},        /* sraw a0, a1, a2 */
        {0x00259513, {X(11), 1, 10, 0, 10, 0, 0}},                /* slli a0, a1, 2 */
        {0x00258513, {X(11), 0, 0, 0, 10, 0, 0}},                 /* addi a0, a1, 2 */
        {0xfffff537, {0, 0, 0, 0, 10, 0, 0}},                     /* lui a0, 0xfffff */
        {0x6ac5f543, {F(11) | F(12) | F(13), 0, 0, 0, 42, 0, 0}}, /* fmadd.d fa0, fa1, fa2, fa3 */
        {0xa2c59553, {F(11) | F(12), 0, 0, 0, 10, 0, 0}},         /* flt.d a0, fa1, fa2 */
        {0xd225f553, {X(11), 0, 0, 0, 42, 0, 0}},                 /* fcvt.d.l fa0, a1 */
        {0x00b50463, {X(10) | X(11), 0, 0, PREDICT_NOT_TAKEN, 0, 0, 0}}, /* beq a0, a1, .+8 */
        {0xfeb50ce3, {X(10) | X(11), 0, 0, PREDICT_TAKEN, 0, 0, 0}},     /* beq a0, a1, .-8 */
        {0x000500e7, {X(10), 0, 0, PREDICT_NEVER_RIGHT, 1, 0, 0}},       /* jalr a0 */
        {0x6188, {X(11), 3, 10, 0, 10, 0, 0}},                           /* c.ld a0, 0(a1) */
        {0xa188, {F(10) | X(11), 0, 0, 0, 0, 0, 0}},                     /* c.fsd fa0, 0(a1) */
        {0x6922, {X(2), 3, 18, 0, 18, 0, 0}},                            /* c.ldsp s2, 8(sp) */
        {0xe44a, {X(2) | X(18), 0, 0, 0, 0, 0, 0}},                      /* c.sdsp s2, 8(sp) */
        {0x8105, {X(10), 1, 10, 0, 10, 0, 0}},                           /* c.srli a0, 1 */
        {0x0906, {X(18), 1, 18, 0, 18, 0, 0}},                           /* c.slli s2, 1 */
        {0x8d2d, {X(10) | X(11), 0, 0, 0, 10, 0, 0}},                    /* c.xor a0, a1 */
        {0x852e, {X(11), 0, 0, 0, 10, 0, 0}},                            /* c.mv a0, a1 */
        {0x952e, {X(10) | X(11), 0, 0, 0, 10, 0, 0}},                    /* c.add a0, a1 */
        {0xfd65, {X(10), 0, 0, PREDICT_TAKEN, 0, 0, 0}},                 /* c.bnez a0, .-8 */
        {0x8082, {X(1), 0, 0, PREDICT_NEVER_RIGHT, 0, 0, 0}},            /* c.jr ra */
    };
    struct chip chip = chip_with_delays();
    for (size_t i = 0; i < sizeof table / sizeof *table; i++) {
        struct operands got = decode_operands(&chip, table[i].bits, false);
        const struct operands *right = &table[i].operands;
        check(got.reads == right->reads && got.delay == right->delay &&
                  got.result == right->result && got.writes == right->writes &&
                  got.prediction == right->prediction,
              __FILE__, __LINE__, "row", (long long)i);
    }
    CHECK_EQUAL(decode_operands(&chip, 0x6188, false).base, 11);
    CHECK_EQUAL(decode_operands(&chip, 0xe44a, false).base, 2);
    CHECK_EQUAL(decode_operands(&chip, 0x00c5b52f, false).base, 11);
    CHECK_EQUAL(decode_operands(&chip, 0x6188, true).result, 32 + 10); /* c.ld is c.flw there */
}

CASE(only_some_chips_have_a_pipeline) {
    struct chip chip = chip_with(NULL);
    CHECK(!chip_has_pipeline(&chip));
    chip = chip_with("bus.word=2");
    CHECK(chip_has_pipeline(&chip));
    chip_make_ideal(&chip);
    CHECK(!chip_has_pipeline(&chip));
}

/* Loads and stores at uneven gaps, far more than a hart can have pending. */
static void use_bus(struct hart *hart) {
    uint32_t state = hart->index;
    for (int i = 0; i < 20000; i++) {
        state = state * 1664525 + 1013904223;
        work(hart, 1 + (state >> 28));
        bus_request(hart, state >> 20 & 3 ? BUS_LOAD : BUS_STORE);
    }
    bus_catch_up(hart);
}

static uint64_t time_on_bus(unsigned count, uint32_t quantum) {
    build(1, count, "bus.word=3");
    model.chip.model_quantum = quantum;
    for (unsigned i = 0; i < count; i++)
        harts[i].quantum = quantum;
    return run(use_bus);
}

CASE(the_bus_does_not_depend_on_the_quantum) {
    uint64_t exact = time_on_bus(4, 1);
    uint64_t quick = time_on_bus(4, 10000);
    CHECK(quick > exact * 0.995 && quick < exact * 1.005);
    CHECK(exact > time_on_bus(1, 10000) * 1.2);
}

CASE(a_full_bus_sets_the_pace) {
    uint64_t busy = UINT64_C(16) * 20000 * 3;
    uint64_t cycles = time_on_bus(16, 10000);
    CHECK(cycles >= busy - 10 && cycles < busy * 1.02);
}
