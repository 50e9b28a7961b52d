#include "decode.h"

#include "encoding.h"
#include "hal/device.h"

static struct instruction decode_compressed(const struct chip *chip, uint32_t bits, bool rv32) {
    struct instruction insn = {.size = 2, .cycles = chip->core_instruction};
    uint32_t quadrant = field(bits, 1, 0);
    uint32_t funct3 = field(bits, 15, 13);

    if (quadrant == 1) {
        if (funct3 == 5 || (funct3 == 1 && rv32)) /* c.j, c.jal */
            insn.cycles = chip->core_taken_branch;
        else if (funct3 >= 6)
            insn.kind = KIND_BRANCH;
    } else if (funct3 % 4 != 0) {
        insn.kind = funct3 < 4 ? KIND_LOAD : KIND_STORE;
    } else if (quadrant == 2 && funct3 == 4 && field(bits, 11, 7) && !field(bits, 6, 2)) {
        insn.cycles = chip->core_taken_branch; /* c.jr, c.jalr */
    }
    return insn;
}

static enum kind kind_of(uint32_t bits) {
    uint32_t immediate = field(bits, 31, 20);

    switch (field(bits, 6, 0)) {
    case OP_LOAD:
    case OP_LOAD_FP:
        return KIND_LOAD;
    case OP_STORE:
    case OP_STORE_FP:
        return KIND_STORE;
    case OP_AMO:
        return field(bits, 31, 27) == FUNCT5_SC ? KIND_STORE_CONDITIONAL : KIND_ATOMIC;
    case OP_MISC_MEM:
        return KIND_FENCE;
    case OP_BRANCH:
        return KIND_BRANCH;
    case OP_IMM:
        if (field(bits, 19, 0) == SLTI_X0_X0 && immediate >= HAL_DEVICE_ATTACH &&
            immediate < HAL_DEVICE_COMMAND_END)
            return KIND_DOORBELL;
        return KIND_PLAIN;
    default:
        return KIND_PLAIN;
    }
}

static uint32_t cycles_of(const struct chip *chip, uint32_t bits) {
    uint32_t funct5 = field(bits, 31, 27);

    switch (field(bits, 6, 0)) {
    case OP_JAL:
    case OP_JALR:
        return chip->core_taken_branch;
    case OP_OP:
    case OP_OP_32:
        if (field(bits, 31, 25) != FUNCT7_MULDIV)
            return chip->core_instruction;
        return field(bits, 14, 12) < 4 ? chip->core_multiply : chip->core_divide;
    case OP_FP:
        if (funct5 == FUNCT5_FDIV || funct5 == FUNCT5_FSQRT)
            return chip->core_float_divide;
        return chip->core_float;
    case OP_MADD:
    case OP_MSUB:
    case OP_NMSUB:
    case OP_NMADD:
        return chip->core_float;
    default:
        return chip->core_instruction;
    }
}

struct instruction decode(const struct chip *chip, uint32_t bits, bool rv32) {
    struct instruction insn = {.kind = kind_of(bits), .size = 4, .cycles = cycles_of(chip, bits)};
    if (field(bits, 1, 0) != 3)
        insn = decode_compressed(chip, bits, rv32);
    insn.operands = decode_operands(chip, bits, rv32);
    if (is_vector(bits)) { /* its registers are not followed */
        insn.vector = bits;
        insn.operands = (struct operands){0};
    }
    if (insn.kind == KIND_DOORBELL)
        insn.command = field(bits, 31, 20);
    return insn;
}
