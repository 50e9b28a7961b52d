/* The cost of vector instructions. The encodings are the assembler's. */
#include "tests/host/rig.h"

enum { E32_M2 = 0x0d1572d7, VADD = 0x02430157, ADD = 0x00c58533, FLD = 0x00053507 };
#define IMMEDIATE_E8_MF4 0xcc6272d7
#define VSETVL 0x80b572d7

static void build_with(uint32_t vlen, const char *setting) {
    build(2, 1, setting);
    model.chip.vlen = vlen;
    harts->limit = NEVER;
}

static struct vector_segment *priced(const uint32_t *bits, size_t count) {
    struct instruction code[4];
    for (size_t i = 0; i < count; i++)
        code[i] = decode(&model.chip, bits[i], false);
    struct segment segment = core_segment(code, count, 1000);
    return vector_segment(&model.chip, &segment, code);
}

static uint32_t cycles_of(struct hart *hart, uint32_t bits) {
    struct vector_segment *choices = priced(&bits, 1);
    uint32_t cycles = vector_choose(hart, choices)->cycles;
    free(choices);
    return cycles;
}

CASE(instructions_cost_their_beats) {
    static const struct {
        uint32_t bits, cycles;
    } table[] = {
        {0x02430157, 4},  /* vadd.vv */
        {0x6a454057, 4},  /* vmsltu.vx */
        {0x96456157, 8},  /* vmul.vx */
        {0xb6622157, 8},  /* vmacc.vv */
        {0x9e430157, 8},  /* vsmul.vv */
        {0x8a432157, 64}, /* vremu.vv */
        {0xb2655157, 8},  /* vfmacc.vf */
        {0x82431157, 64}, /* vfdiv.vv */
        {0x86455157, 64}, /* vfrdiv.vf */
        {0x4e401157, 64}, /* vfsqrt.v */
        {0x4e421157, 8},  /* vfrsqrt7.v */
        {0xc2432457, 8},  /* vwaddu.vv */
        {0xf2656457, 16}, /* vwmaccu.vx */
        {0xb240b157, 8},  /* vnsrl.wi */
        {0x4a4a1157, 16}, /* vfncvt.f.f.w */
        {0x4a419157, 8},  /* vfcvt.f.x.v */
        {0x4a432157, 4},  /* vzext.vf2 */
        {0x024320d7, 4},  /* vredsum.vs */
        {0x5208a157, 4},  /* vid.v */
        {0x6621a0d7, 2},  /* vmand.mm */
        {0x4218a557, 2},  /* vfirst.m */
        {0x42102557, 1},  /* vmv.x.s */
        {0x420550d7, 2},  /* vfmv.s.f */
        {0x9e81b257, 8},  /* vmv4r.v */
        {0x02056107, 4},  /* vle32.v */
        {0x02050107, 1},  /* vle8.v */
        {0x02057227, 8},  /* vse64.v */
        {0x22056207, 8},  /* vlseg2e32.v */
        {0xe2850427, 16}, /* vs8r.v */
        {0x02b50007, 2},  /* vlm.v */
        {0x0ab56107, 16}, /* vlse32.v */
        {0x06450127, 16}, /* vsuxei8.v */
    };
    build_with(256, NULL);
    CHECK_EQUAL(cycles_of(harts, E32_M2), 1); /* 16 elements, in 4 beats */
    for (size_t i = 0; i < sizeof table / sizeof *table; i++)
        check(cycles_of(harts, table[i].bits) == table[i].cycles, __FILE__, __LINE__, "row",
              (long long)i);
}

CASE(each_hart_follows_its_own_immediates) {
    build_with(1024, NULL);
    cycles_of(&harts[0], E32_M2);
    cycles_of(&harts[1], IMMEDIATE_E8_MF4);
    CHECK_EQUAL(cycles_of(&harts[0], VADD), 16);
    CHECK_EQUAL(cycles_of(&harts[1], VADD), 2);
    cycles_of(&harts[1], VSETVL);
    CHECK_EQUAL(cycles_of(&harts[1], VADD), 64);

    struct vector_segment *mixed = priced((uint32_t[]){VADD, IMMEDIATE_E8_MF4, VADD, ADD}, 4);
    CHECK_EQUAL(vector_choose(harts, mixed)->cycles, 16 + 1 + 2 + 1);
    free(mixed);
}

CASE(part_of_a_beat_is_a_beat) {
    build_with(256, "vector.bits_per_cycle=384");
    cycles_of(harts, E32_M2);
    CHECK_EQUAL(cycles_of(harts, VADD), 2);
    cycles_of(harts, IMMEDIATE_E8_MF4);
    CHECK_EQUAL(cycles_of(harts, VADD), 1);
}

CASE(scalar_code_and_ideal_timing_keep_one_price) {
    build_with(256, NULL);
    CHECK(!priced((uint32_t[]){ADD, FLD}, 2));
    chip_make_ideal(&model.chip);
    CHECK(!priced((uint32_t[]){VADD}, 1));
}

CASE(a_remote_access_stalls_once_a_word) {
    build_with(256, NULL);
    const struct instruction load = {.kind = KIND_LOAD, .ahead = 1};
    uint64_t scalar = touch(harts, KIND_LOAD, scratch_of(1));
    for (int turn = 0; turn < 2; turn++) {
        work(harts, 1);
        uint64_t before = harts->clock;
        for (int byte = 0; byte < (turn ? 32 : 8); byte++)
            vector_access(harts, &load, scratch_of(1) + byte);
        CHECK_EQUAL(harts->clock - before, (turn ? 4 : 1) * scalar);
    }
}
