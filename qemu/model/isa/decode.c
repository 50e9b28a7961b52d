#include "isa/decode.h"

#include "hal/device.h"
#include "isa/encoding.h"

static bool is_doorbell(uint32_t bits) {
    uint32_t immediate = field(bits, 31, 20);
    return field(bits, 19, 0) == SLTI_X0_X0 && immediate >= HAL_DEVICE_ATTACH &&
           immediate < HAL_DEVICE_COMMAND_END;
}

static enum kind kind_of(uint32_t bits, enum op_class op_class) {
    switch (op_class) {
    case CLASS_LOAD:
        return KIND_LOAD;
    case CLASS_STORE:
        return KIND_STORE;
    case CLASS_ATOMIC:
        return field(bits, 31, 27) == FUNCT5_SC ? KIND_STORE_CONDITIONAL : KIND_ATOMIC;
    case CLASS_BRANCH:
        return KIND_BRANCH;
    default:
        if (field(bits, 6, 0) == OP_MISC_MEM)
            return KIND_FENCE;
        return is_doorbell(bits) ? KIND_DOORBELL : KIND_PLAIN;
    }
}

static bool divides_floats(uint32_t bits) {
    uint32_t funct5 = field(bits, 31, 27);
    return field(bits, 6, 0) == OP_FP && (funct5 == FUNCT5_FDIV || funct5 == FUNCT5_FSQRT);
}

static uint32_t cycles_of(const struct chip *chip, uint32_t bits, enum op_class op_class) {
    switch (op_class) {
    case CLASS_JUMP:
        return chip->core_taken_branch;
    case CLASS_MULTIPLY:
        return field(bits, 14, 12) < 4 ? chip->core_multiply : chip->core_divide;
    case CLASS_FLOAT:
        return divides_floats(bits) ? chip->core_float_divide : chip->core_float;
    default:
        return chip->core_instruction;
    }
}

static uint32_t float_delay(const struct chip *chip, uint32_t bits) {
    bool is_double = field(bits, 26, 25) == FORMAT_DOUBLE;
    if (divides_floats(bits))
        return chip->delay_float_divide + (is_double ? chip->delay_double_divide : 0);
    bool arithmetic = field(bits, 6, 0) != OP_FP || field(bits, 31, 27) < FUNCT5_FDIV;
    return chip->delay_float + (is_double && arithmetic ? chip->delay_double : 0);
}

static enum iterative_unit iterative_unit_of(const struct chip *chip, uint32_t bits,
                                             enum op_class op_class) {
    if (op_class == CLASS_MULTIPLY &&
        (field(bits, 14, 12) >= 4 || chip->core_multiplier == MULTIPLIER_ITERATIVE))
        return ITERATES_INTEGER;
    return divides_floats(bits) ? ITERATES_FLOAT : ITERATES_NOT;
}

struct instruction decode(const struct chip *chip, uint32_t bits, bool rv32) {
    struct operation operation = operation_of(bits, rv32);
    struct instruction insn = {
        .kind = kind_of(bits, operation.op_class),
        .size = field(bits, 1, 0) == 3 ? 4 : 2,
        .cycles = cycles_of(chip, bits, operation.op_class),
        .system = field(bits, 6, 0) == OP_SYSTEM,
        .iterates = iterative_unit_of(chip, bits, operation.op_class),
        .operation = operation,
    };
    if (is_vector(bits)) /* its registers are not followed */
        insn.vector = bits;
    else
        insn.operands = decode_operands(chip, bits, rv32);
    if (operation.op_class == CLASS_FLOAT)
        insn.operands.delay = (uint16_t)float_delay(chip, bits);
    insn.reserves = insn.kind == KIND_ATOMIC && field(bits, 31, 27) == FUNCT5_LR;
    insn.acquires = operation.op_class == CLASS_ATOMIC && field(bits, 26, 26);
    insn.releases =
        insn.kind == KIND_FENCE || (operation.op_class == CLASS_ATOMIC && field(bits, 25, 25));
    if (insn.kind == KIND_DOORBELL)
        insn.command = field(bits, 31, 20);
    return insn;
}

int32_t branch_offset(uint32_t bits) {
    uint32_t compressed = field(bits, 1, 0) == 1 ? field(bits, 15, 13) : 0;
    if (field(bits, 6, 0) == OP_BRANCH)
        return (int32_t)(-field(bits, 31, 31) << 12 | field(bits, 7, 7) << 11 |
                         field(bits, 30, 25) << 5 | field(bits, 11, 8) << 1);
    if (field(bits, 6, 0) == OP_JAL)
        return (int32_t)(-field(bits, 31, 31) << 20 | field(bits, 19, 12) << 12 |
                         field(bits, 20, 20) << 11 | field(bits, 30, 21) << 1);
    if (compressed >= 6) /* c.beqz, c.bnez */
        return (int32_t)(-field(bits, 12, 12) << 8 | field(bits, 6, 5) << 6 |
                         field(bits, 2, 2) << 5 | field(bits, 11, 10) << 3 |
                         field(bits, 4, 3) << 1);
    if (compressed == 5) /* c.j */
        return (int32_t)(-field(bits, 12, 12) << 11 | field(bits, 8, 8) << 10 |
                         field(bits, 10, 9) << 8 | field(bits, 6, 6) << 7 | field(bits, 7, 7) << 6 |
                         field(bits, 2, 2) << 5 | field(bits, 11, 11) << 4 |
                         field(bits, 5, 3) << 1);
    return 0;
}
