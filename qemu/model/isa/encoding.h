/* The fields of a RISC-V instruction. */
#ifndef MODEL_ISA_ENCODING_H
#define MODEL_ISA_ENCODING_H

#include <stdint.h>

enum opcode {
    OP_LOAD = 0x03,
    OP_LOAD_FP = 0x07,
    OP_MISC_MEM = 0x0f,
    OP_IMM = 0x13,
    OP_IMM_32 = 0x1b,
    OP_STORE = 0x23,
    OP_STORE_FP = 0x27,
    OP_AMO = 0x2f,
    OP_OP = 0x33,
    OP_OP_32 = 0x3b,
    OP_MADD = 0x43,
    OP_MSUB = 0x47,
    OP_NMSUB = 0x4b,
    OP_NMADD = 0x4f,
    OP_FP = 0x53,
    OP_V = 0x57,
    OP_BRANCH = 0x63,
    OP_JALR = 0x67,
    OP_JAL = 0x6f,
    OP_SYSTEM = 0x73,
};
enum { FUNCT5_LR = 0x02, FUNCT5_SC = 0x03 };
enum { FUNCT5_FDIV = 0x03, FUNCT5_FSQRT = 0x0b, FUNCT7_MULDIV = 1, FORMAT_DOUBLE = 1 };
enum { SLTI_X0_X0 = 0x2013, SRET = 0x10200073, MRET = 0x30200073 };

static inline uint32_t field(uint32_t bits, unsigned high, unsigned low) {
    return (bits >> low) & ((2U << (high - low)) - 1);
}

#endif
