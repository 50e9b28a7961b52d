/* Sorts instructions for the mix, and finds calls and returns. */
#include "analyses.h"

#include "../encoding.h"

enum { RA = 1, TP = 4 };

static struct operation jump(uint32_t link, uint32_t through) {
    return (struct operation){.sort = SORT_JUMP,
                              .exit = link == RA      ? CALLS
                                      : through == RA ? RETURNS
                                                      : GOES_ON};
}

static struct operation compressed(uint32_t bits, bool rv32) {
    uint32_t quadrant = field(bits, 1, 0);
    uint32_t funct3 = field(bits, 15, 13);
    uint32_t first = field(bits, 11, 7);

    if (quadrant == 1 && (funct3 == 5 || (funct3 == 1 && rv32))) /* c.j, c.jal */
        return jump(funct3 == 1 ? RA : 0, 0);
    if (quadrant == 1)
        return (struct operation){.sort = funct3 >= 6 ? SORT_BRANCH : SORT_INTEGER};
    if (funct3 % 4 != 0)
        return (struct operation){.sort = funct3 < 4 ? SORT_LOAD : SORT_STORE};
    if (quadrant == 2 && funct3 == 4 && first && !field(bits, 6, 2)) /* c.jr, c.jalr */
        return jump(field(bits, 12, 12) ? RA : 0, first);
    return (struct operation){.sort = SORT_INTEGER};
}

static enum sort sort_of(uint32_t bits) {
    switch (field(bits, 6, 0)) {
    case OP_LOAD:
    case OP_LOAD_FP:
        return SORT_LOAD;
    case OP_STORE:
    case OP_STORE_FP:
        return SORT_STORE;
    case OP_AMO:
        return SORT_ATOMIC;
    case OP_BRANCH:
        return SORT_BRANCH;
    case OP_OP:
    case OP_OP_32:
        return field(bits, 31, 25) == FUNCT7_MULDIV ? SORT_MULTIPLY : SORT_INTEGER;
    case OP_FP:
    case OP_MADD:
    case OP_MSUB:
    case OP_NMSUB:
    case OP_NMADD:
        return SORT_FLOAT;
    case OP_V:
        return SORT_VECTOR;
    default:
        return SORT_INTEGER;
    }
}

struct operation operation_of(uint32_t bits, bool rv32) {
    uint32_t opcode = field(bits, 6, 0);
    uint32_t target = field(bits, 11, 7);
    if (field(bits, 1, 0) != 3)
        return compressed(bits, rv32);
    if (opcode == OP_JAL || opcode == OP_JALR)
        return jump(target, opcode == OP_JALR ? field(bits, 19, 15) : 0);
    return (struct operation){.sort = sort_of(bits), .loads_tp = opcode == OP_LOAD && target == TP};
}
