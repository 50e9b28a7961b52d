/* Puts an instruction in its class, and finds calls and returns. */
#include "isa/decode.h"
#include "isa/encoding.h"

enum { RA = 1 };

static struct operation jump(uint32_t link, uint32_t through) {
    return (struct operation){.op_class = CLASS_JUMP,
                              .flow = link == RA      ? FLOW_CALL
                                      : through == RA ? FLOW_RETURN
                                                      : FLOW_OTHER};
}

static struct operation compressed(uint32_t bits, bool rv32) {
    uint32_t quadrant = field(bits, 1, 0);
    uint32_t funct3 = field(bits, 15, 13);
    uint32_t first = field(bits, 11, 7);

    if (quadrant == 1 && (funct3 == 5 || (funct3 == 1 && rv32))) /* c.j, c.jal */
        return jump(funct3 == 1 ? RA : 0, 0);
    if (quadrant == 1)
        return (struct operation){.op_class = funct3 >= 6 ? CLASS_BRANCH : CLASS_INTEGER};
    if (funct3 % 4 != 0)
        return (struct operation){.op_class = funct3 < 4 ? CLASS_LOAD : CLASS_STORE};
    if (quadrant == 2 && funct3 == 4 && first && !field(bits, 6, 2)) /* c.jr, c.jalr */
        return jump(field(bits, 12, 12) ? RA : 0, first);
    return (struct operation){.op_class = CLASS_INTEGER};
}

static enum op_class class_of(uint32_t bits) {
    switch (field(bits, 6, 0)) {
    case OP_LOAD:
    case OP_LOAD_FP:
        return CLASS_LOAD;
    case OP_STORE:
    case OP_STORE_FP:
        return CLASS_STORE;
    case OP_AMO:
        return CLASS_ATOMIC;
    case OP_BRANCH:
        return CLASS_BRANCH;
    case OP_OP:
    case OP_OP_32:
        return field(bits, 31, 25) == FUNCT7_MULDIV ? CLASS_MULTIPLY : CLASS_INTEGER;
    case OP_FP:
    case OP_MADD:
    case OP_MSUB:
    case OP_NMSUB:
    case OP_NMADD:
        return CLASS_FLOAT;
    case OP_V:
        return CLASS_VECTOR;
    default:
        return CLASS_INTEGER;
    }
}

struct operation operation_of(uint32_t bits, bool rv32) {
    uint32_t opcode = field(bits, 6, 0);
    uint32_t target = field(bits, 11, 7);
    if (field(bits, 1, 0) != 3)
        return compressed(bits, rv32);
    if (opcode == OP_JAL || opcode == OP_JALR)
        return jump(target, opcode == OP_JALR ? field(bits, 19, 15) : 0);
    return (struct operation){class_of(bits),
                              bits == MRET || bits == SRET ? FLOW_TRAP_RETURN : FLOW_OTHER};
}

bool is_vector(uint32_t bits) {
    uint32_t opcode = field(bits, 6, 0);
    uint32_t width = field(bits, 14, 12);
    return opcode == OP_V ||
           ((opcode == OP_LOAD_FP || opcode == OP_STORE_FP) && (width == 0 || width >= 5));
}
