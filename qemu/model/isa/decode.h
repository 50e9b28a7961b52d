/* What the model needs to know about a RISC-V instruction. */
#ifndef MODEL_ISA_DECODE_H
#define MODEL_ISA_DECODE_H

#include "sim/chip.h"

enum kind {
    KIND_PLAIN,
    KIND_BRANCH,
    KIND_LOAD,
    KIND_STORE,
    KIND_ATOMIC, /* an AMO or a load-reserved */
    KIND_STORE_CONDITIONAL,
    KIND_FENCE,
    KIND_DOORBELL,
};

/* As an instruction mix counts it. */
enum op_class {
    CLASS_INTEGER,
    CLASS_MULTIPLY,
    CLASS_FLOAT,
    CLASS_VECTOR,
    CLASS_LOAD,
    CLASS_STORE,
    CLASS_ATOMIC,
    CLASS_BRANCH,
    CLASS_JUMP,
    CLASSES
};

enum flow { FLOW_OTHER, FLOW_CALL, FLOW_RETURN, FLOW_TRAP_RETURN };

struct operation {
    enum op_class op_class;
    enum flow flow;
};

/* Where a core would predict that an instruction leads, from its bits alone. */
enum prediction { PREDICT_ALWAYS_RIGHT, PREDICT_NOT_TAKEN, PREDICT_TAKEN, PREDICT_NEVER_RIGHT };

/* What a pipeline has to know. Registers 32 to 63 are the floating-point ones. */
struct operands {
    uint64_t reads; /* a bit a register */
    uint16_t delay; /* cycles by which the result is late */
    uint8_t result; /* the register of a load, an atomic, a multiply or a shift; else 0 */
    uint8_t prediction;
    uint8_t writes;    /* the register that it writes, late or not; 0 if none */
    uint8_t base;      /* the register that an access takes its address from */
    int16_t increment; /* if it only adds a constant to a register, in place */
};

/* A unit that takes no other instruction until it has its result. */
enum iterative_unit { ITERATES_NOT, ITERATES_INTEGER, ITERATES_FLOAT, ITERATIVE_UNITS };

struct instruction {
    enum kind kind;
    uint32_t size;    /* in bytes */
    uint32_t cycles;  /* without memory stalls; for a branch, when not taken */
    uint32_t command; /* a doorbell's */
    uint32_t vector;  /* a vector instruction's bits, for vector.c to price; else 0 */
    bool reserves;    /* it is a load-reserved */
    bool acquires;    /* an atomic, with a fence after it */
    bool releases;    /* a fence, or an atomic with one before it */
    bool system;      /* it uses a CSR, traps or returns from a trap */
    bool user;        /* it runs in user mode, so its addresses are virtual */
    uint8_t iterates; /* an iterative_unit */
    struct operation operation;
    struct operands operands;
    /* Its place in its segment. */
    uint32_t ahead;     /* the cycles from its start to the segment's end */
    uint32_t following; /* instructions */
};

static inline bool is_branch_or_jump(const struct instruction *insn) {
    return insn->kind == KIND_BRANCH || insn->operation.op_class == CLASS_JUMP;
}

/* Those that it reads or writes, a bit each. */
static inline uint64_t registers_used(const struct instruction *insn) {
    return insn->operands.reads | UINT64_C(1) << insn->operands.writes;
}

/* The upper half of `bits` is ignored for a compressed instruction. */
struct instruction decode(const struct chip *chip, uint32_t bits, bool rv32);
struct operands decode_operands(const struct chip *chip, uint32_t bits, bool rv32);
struct operation operation_of(uint32_t bits, bool rv32);
/* Of a branch, `jal` or `c.j`, in bytes. It is 0 for any other instruction. */
int32_t branch_offset(uint32_t bits);
bool is_vector(uint32_t bits);

#endif
