/* Which registers an instruction waits for, which it writes and how late, and where it seems to
 * lead. */
#include "isa/decode.h"
#include "isa/encoding.h"

enum { RA = 1, SP = 2, FLOATS = 32, FIRST_COMPRESSED = 8 };
enum { FUNCT5_FMINMAX = 0x05, FUNCT5_FCOMPARE = 0x14, FUNCT5_TO_INT = 0x18, FUNCT5_FMV_X = 0x1c };
enum { FUNCT5_FROM_INT = 0x1a, FUNCT5_FMV = 0x1e };

static uint64_t bit(uint32_t reg) {
    return UINT64_C(1) << reg;
}

static struct operands reading(uint64_t reads) {
    return (struct operands){.reads = reads};
}

static struct operands late(uint64_t reads, uint32_t result, uint32_t delay) {
    return (struct operands){.reads = reads, .delay = (uint16_t)delay, .result = (uint8_t)result};
}

static struct operands load(const struct chip *chip, uint64_t base, uint32_t result, bool narrow) {
    uint32_t more = result >= FLOATS ? chip->delay_float_load
                    : narrow         ? chip->delay_narrow_load
                                     : 0;
    return late(base, result, chip->delay_load + more);
}

static uint32_t multiply_delay(const struct chip *chip, uint32_t funct3) {
    if (funct3 >= 4)
        return chip->delay_divide;
    return chip->delay_multiply + (funct3 ? chip->delay_high_multiply : 0);
}

static struct operands branch(uint64_t reads, bool backward) {
    return (struct operands){.reads = reads,
                             .prediction = backward ? PREDICT_TAKEN : PREDICT_NOT_TAKEN};
}

static struct operands of_quadrant_1(const struct chip *chip, uint32_t bits, bool rv32) {
    uint32_t rd = field(bits, 11, 7);
    uint32_t first = FIRST_COMPRESSED + field(bits, 9, 7);
    uint32_t second = FIRST_COMPRESSED + field(bits, 4, 2);

    switch (field(bits, 15, 13)) {
    case 0: /* c.addi */
        return reading(bit(rd));
    case 1: /* c.jal, or c.addiw */
        return reading(rv32 ? 0 : bit(rd));
    case 3: /* c.addi16sp, or c.lui */
        return reading(rd == SP ? bit(SP) : 0);
    case 4:
        if (field(bits, 11, 10) < 2)
            return late(bit(first), first, chip->delay_shift);
        return reading(bit(first) | (field(bits, 11, 10) == 3 ? bit(second) : 0));
    case 6:
    case 7:
        return branch(bit(first), field(bits, 12, 12));
    default:
        return reading(0);
    }
}

static struct operands of_compressed(const struct chip *chip, uint32_t bits, bool rv32) {
    uint32_t funct3 = field(bits, 15, 13);
    bool on_stack = field(bits, 1, 0) == 2;
    uint32_t rd = field(bits, 11, 7);
    uint32_t rs2 = field(bits, 6, 2);

    if (field(bits, 1, 0) == 1)
        return of_quadrant_1(chip, bits, rv32);
    if (funct3 % 4 != 0) {
        uint64_t base = bit(on_stack ? SP : FIRST_COMPRESSED + field(bits, 9, 7));
        uint32_t data = !on_stack ? FIRST_COMPRESSED + field(bits, 4, 2) : funct3 < 4 ? rd : rs2;
        data += funct3 % 4 == 1 || (funct3 % 4 == 3 && rv32) ? FLOATS : 0;
        return funct3 < 4 ? load(chip, base, data, false) : reading(base | bit(data));
    }
    if (!on_stack) /* c.addi4spn */
        return reading(bit(SP));
    if (funct3 == 0)
        return late(bit(rd), rd, chip->delay_shift);
    if (rs2 == 0)
        return (struct operands){.reads = bit(rd), .prediction = PREDICT_NEVER_RIGHT};
    return reading(bit(rs2) | (field(bits, 12, 12) ? bit(rd) : 0)); /* c.add, or c.mv */
}

static uint64_t floats_read(uint32_t funct5, uint64_t rs1, uint64_t rs2) {
    if (funct5 == FUNCT5_FROM_INT || funct5 == FUNCT5_FMV)
        return rs1;
    return (funct5 <= FUNCT5_FMINMAX || funct5 == FUNCT5_FCOMPARE ? rs1 | rs2 : rs1) << FLOATS;
}

static struct operands of_full_size(const struct chip *chip, uint32_t bits) {
    uint32_t rd = field(bits, 11, 7);
    uint64_t rs1 = bit(field(bits, 19, 15));
    uint64_t rs2 = bit(field(bits, 24, 20));
    bool shifts = field(bits, 13, 12) == 1;

    switch (field(bits, 6, 0)) {
    case OP_LOAD:
        return load(chip, rs1, rd, field(bits, 13, 12) < 2);
    case OP_LOAD_FP:
        return load(chip, rs1, FLOATS + rd, false);
    case OP_AMO:
        return late(rs1 | rs2, rd, chip->delay_load);
    case OP_STORE:
        return reading(rs1 | rs2);
    case OP_STORE_FP:
        return reading(rs1 | rs2 << FLOATS);
    case OP_IMM:
    case OP_IMM_32:
        return shifts ? late(rs1, rd, chip->delay_shift) : reading(rs1);
    case OP_OP:
    case OP_OP_32:
        if (field(bits, 31, 25) == FUNCT7_MULDIV)
            return late(rs1 | rs2, rd, multiply_delay(chip, field(bits, 14, 12)));
        return shifts ? late(rs1 | rs2, rd, chip->delay_shift) : reading(rs1 | rs2);
    case OP_MADD:
    case OP_MSUB:
    case OP_NMSUB:
    case OP_NMADD:
        return reading((rs1 | rs2 | bit(field(bits, 31, 27))) << FLOATS);
    case OP_FP:
        return reading(floats_read(field(bits, 31, 27), rs1, rs2));
    case OP_BRANCH:
        return branch(rs1 | rs2, field(bits, 31, 31));
    case OP_JALR:
        return (struct operands){.reads = rs1, .prediction = PREDICT_NEVER_RIGHT};
    default:
        return reading(0);
    }
}

/* Of an instruction whose result is not late. */
static uint32_t compressed_destination(uint32_t bits, bool rv32) {
    uint32_t funct3 = field(bits, 15, 13);
    uint32_t rd = field(bits, 11, 7);

    switch (field(bits, 1, 0)) {
    case 0: /* c.addi4spn, or a store */
        return funct3 ? 0 : FIRST_COMPRESSED + field(bits, 4, 2);
    case 1:
        if (funct3 == 4)
            return FIRST_COMPRESSED + field(bits, 9, 7);
        return funct3 > 4 ? 0 : funct3 == 1 && rv32 ? RA : rd;
    default: /* c.mv and c.add; c.jalr and c.jr; or a store */
        return funct3 != 4 ? 0 : field(bits, 6, 2) ? rd : field(bits, 12, 12) ? RA : 0;
    }
}

static uint32_t full_size_destination(uint32_t bits) {
    uint32_t funct5 = field(bits, 31, 27);
    uint32_t rd = field(bits, 11, 7);

    switch (field(bits, 6, 0)) {
    case OP_STORE:
    case OP_STORE_FP:
    case OP_BRANCH:
        return 0;
    case OP_FP:
        if (funct5 == FUNCT5_FCOMPARE || funct5 == FUNCT5_TO_INT || funct5 == FUNCT5_FMV_X)
            return rd;
        /* fall through */
    case OP_MADD:
    case OP_MSUB:
    case OP_NMSUB:
    case OP_NMADD:
        return FLOATS + rd;
    default:
        return rd;
    }
}

/* Of addi, addiw and their compressed forms, if the register that it adds to is the one that it
 * writes. */
static int32_t increment_of(uint32_t bits, bool rv32) {
    uint32_t opcode = field(bits, 6, 0);
    if (field(bits, 1, 0) == 1 && field(bits, 15, 13) <= !rv32)
        return (int32_t)(-field(bits, 12, 12) << 5 | field(bits, 6, 2));
    if ((bits & 0xef83) == 0x6101) /* c.addi16sp */
        return (int32_t)(-field(bits, 12, 12) << 9 | field(bits, 4, 3) << 7 |
                         field(bits, 5, 5) << 6 | field(bits, 2, 2) << 5 | field(bits, 6, 6) << 4);
    bool adds = (opcode == OP_IMM || opcode == OP_IMM_32) && !field(bits, 14, 12);
    return adds && field(bits, 19, 15) == field(bits, 11, 7) ? (int32_t)bits >> 20 : 0;
}

struct operands decode_operands(const struct chip *chip, uint32_t bits, bool rv32) {
    struct operands operands;
    if (field(bits, 1, 0) == 3) {
        operands = of_full_size(chip, bits);
        operands.writes = (uint8_t)full_size_destination(bits);
        operands.base = (uint8_t)field(bits, 19, 15);
    } else {
        operands = of_compressed(chip, bits, rv32);
        operands.writes = (uint8_t)compressed_destination(bits, rv32);
        operands.base = field(bits, 1, 0) ? SP : (uint8_t)(FIRST_COMPRESSED + field(bits, 9, 7));
    }
    if (operands.result)
        operands.writes = operands.result;
    if (operands.writes)
        operands.increment = (int16_t)increment_of(bits, rv32);
    return operands;
}
