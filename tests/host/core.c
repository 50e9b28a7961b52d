/* Decoding, and the cost of a segment. The encodings are the assembler's. */
#include "tests/host/rig.h"

enum { ADD = 0x00c58533, BEQ = 0x00b50463, LD = 0x0005b503, FENCE = 0x0230000f };
enum { AMOADD = 0x06b6352f, WAKE = HAL_DEVICE_WAKE << 20 | 0x2013 };

CASE(instructions_have_their_kinds_and_costs) {
    static const struct {
        uint32_t bits, kind, size, cycles;
    } table[] = {
        {ADD, KIND_PLAIN, 4, 1},         {0x02c58533, KIND_PLAIN, 4, 2}, /* mul */
        {0x02c5f53b, KIND_PLAIN, 4, 16},                                 /* remuw */
        {0x02c5f553, KIND_PLAIN, 4, 2},                                  /* fadd.d */
        {0x6ac5f543, KIND_PLAIN, 4, 2},                                  /* fmadd.d */
        {0x1ac5f553, KIND_PLAIN, 4, 16},                                 /* fdiv.d */
        {0x5805f553, KIND_PLAIN, 4, 16},                                 /* fsqrt.s */
        {0x008000ef, KIND_PLAIN, 4, 2},                                  /* jal */
        {BEQ, KIND_BRANCH, 4, 1},        {LD, KIND_LOAD, 4, 1},
        {0x00a5b027, KIND_STORE, 4, 1}, /* fsd */
        {AMOADD, KIND_ATOMIC, 4, 1},     {0x18b6352f, KIND_STORE_CONDITIONAL, 4, 1},
        {FENCE, KIND_FENCE, 4, 1},       {WAKE, KIND_DOORBELL, 4, 1},
        {0x00102013, KIND_PLAIN, 4, 1}, /* another hint */
        {0x6188, KIND_LOAD, 2, 1},      /* c.ld */
        {0xe42a, KIND_STORE, 2, 1},     /* c.sdsp */
        {0x8082, KIND_PLAIN, 2, 2},     /* ret */
        {0x852e, KIND_PLAIN, 2, 1},     /* c.mv */
        {0xc111, KIND_BRANCH, 2, 1},    /* c.beqz */
    };
    struct chip chip = chip_with(NULL);
    for (size_t i = 0; i < sizeof table / sizeof *table; i++) {
        struct instruction got = decode(&chip, table[i].bits, false);
        bool right = got.kind == table[i].kind && got.size == table[i].size;
        check(right && got.cycles == table[i].cycles, __FILE__, __LINE__, "row", (long long)i);
    }
    CHECK_EQUAL(decode(&chip, 0x2505, false).cycles, 1); /* c.addiw, which on rv32 is c.jal */
    CHECK_EQUAL(decode(&chip, 0x2505, true).cycles, 2);
}

static struct segment segment_of(const uint32_t *bits, size_t count) {
    struct instruction code[8];
    for (size_t i = 0; i < count; i++)
        code[i] = decode(&model.chip, bits[i], false);
    return core_segment(code, count, 1000);
}

CASE(a_segment_ends_before_what_synchronises) {
    build(1, 1, NULL);
    CHECK_EQUAL(segment_of((uint32_t[]){ADD, LD, AMOADD, ADD}, 4).instructions, 2);
    CHECK_EQUAL(segment_of((uint32_t[]){ADD, LD, FENCE}, 3).instructions, 1);
    CHECK_EQUAL(segment_of((uint32_t[]){ADD, WAKE}, 2).instructions, 1);
    struct segment acquire = segment_of((uint32_t[]){LD, FENCE, ADD}, 3);
    CHECK(acquire.synchronises && acquire.instructions == 3);
}

CASE(only_a_taken_branch_costs_more) {
    build(1, 1, NULL);
    struct segment loop = segment_of((uint32_t[]){ADD, BEQ}, 2);
    for (int turn = 0; turn < 10; turn++) {
        core_arrive(harts, &loop);
        core_execute(harts, &loop);
    }
    core_arrive(harts, &(struct segment){.start = loop.end});
    CHECK_EQUAL(harts->clock, 10 * 2 + 9);
    CHECK_EQUAL(harts->instructions, 20);
}

CASE(wrong_settings_are_refused) {
    struct chip chip = chip_with(NULL);
    CHECK(!chip_fault(&chip));
    CHECK(!chip_set(&chip, "dram.speed=1") && !chip_set(&chip, "dram.latency=1x"));
    CHECK(chip_set(&chip, "cache.line=0") && chip_fault(&chip));
}
