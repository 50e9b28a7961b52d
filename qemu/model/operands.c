/* Which registers an instruction waits for, which it writes late, and where it seems to lead. */
#include "decode.h"
#include "encoding.h"

enum { SP = 2, FLOATS = 32, FIRST_COMPRESSED = 8 };
enum { FUNCT5_FMINMAX = 0x05, FUNCT5_FCOMPARE = 0x14, FUNCT5_FROM_INT = 0x1a, FUNCT5_FMV = 0x1e };

static uint64_t bit(uint32_t reg) {
    return UINT64_C(1) << reg;
}

static struct operands reading(uint64_t reads) {
    return (struct operands){.reads = reads};
}

static struct operands late(uint64_t reads, uint32_t result, uint32_t delay) {
    return (struct operands){reads, (uint16_t)delay, (uint8_t)result, GUESS_RIGHT};
}

static struct operands branch(uint64_t reads, bool backward) {
    return (struct operands){.reads = reads, .guess = backward ? GUESS_TAKEN : GUESS_NOT_TAKEN};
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
        return funct3 < 4 ? late(base, data, chip->delay_load) : reading(base | bit(data));
    }
    if (!on_stack) /* c.addi4spn */
        return reading(bit(SP));
    if (funct3 == 0)
        return late(bit(rd), rd, chip->delay_shift);
    if (rs2 == 0)
        return (struct operands){.reads = bit(rd), .guess = GUESS_NONE};
    return reading(bit(rs2) | (field(bits, 12, 12) ? bit(rd) : 0)); /* c.add, or c.mv */
}

static uint64_t floats_read(uint32_t funct5, uint64_t rs1, uint64_t rs2) {
    if (funct5 == FUNCT5_FROM_INT || funct5 == FUNCT5_FMV)
        return rs1;
    return (funct5 <= FUNCT5_FMINMAX || funct5 == FUNCT5_FCOMPARE ? rs1 | rs2 : rs1) << FLOATS;
}

struct operands decode_operands(const struct chip *chip, uint32_t bits, bool rv32) {
    uint32_t rd = field(bits, 11, 7);
    uint64_t rs1 = bit(field(bits, 19, 15));
    uint64_t rs2 = bit(field(bits, 24, 20));
    bool shifts = field(bits, 13, 12) == 1;

    if (field(bits, 1, 0) != 3)
        return of_compressed(chip, bits, rv32);
    switch (field(bits, 6, 0)) {
    case OP_LOAD:
        return late(rs1, rd, chip->delay_load);
    case OP_LOAD_FP:
        return late(rs1, FLOATS + rd, chip->delay_load);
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
            return late(rs1 | rs2, rd, field(bits, 14, 12) < 4 ? chip->delay_multiply : 0);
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
        return (struct operands){.reads = rs1, .guess = GUESS_NONE};
    default:
        return reading(0);
    }
}
