/* What the model needs to know about a RISC-V instruction. */
#ifndef MODEL_DECODE_H
#define MODEL_DECODE_H

#include "chip.h"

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

/* Where a core would guess that an instruction leads, from its bits alone. */
enum guess { GUESS_RIGHT, GUESS_NOT_TAKEN, GUESS_TAKEN, GUESS_NONE };

/* What a pipeline has to know. Registers 32 to 63 are the floating-point ones. */
struct operands {
    uint64_t reads; /* a bit a register */
    uint16_t delay; /* cycles by which the result is late */
    uint8_t result; /* the register of a load, an atomic, a multiply or a shift; else 0 */
    uint8_t guess;
};

struct instruction {
    enum kind kind;
    uint32_t size;    /* in bytes */
    uint32_t cycles;  /* without memory stalls; for a branch, when not taken */
    uint32_t command; /* a doorbell's */
    uint32_t vector;  /* a vector instruction's bits, for vector.c to price; else 0 */
    struct operands operands;
};

/* The upper half of `bits` is ignored for a compressed instruction. */
struct instruction decode(const struct chip *chip, uint32_t bits, bool rv32);
struct operands decode_operands(const struct chip *chip, uint32_t bits, bool rv32);
bool is_vector(uint32_t bits);

#endif
