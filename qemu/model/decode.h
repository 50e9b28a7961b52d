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

struct instruction {
    enum kind kind;
    uint32_t size;    /* in bytes */
    uint32_t cycles;  /* without memory stalls; for a branch, when not taken */
    uint32_t command; /* a doorbell's */
};

/* The upper half of `bits` is ignored for a compressed instruction. */
struct instruction decode(const struct chip *chip, uint32_t bits, bool rv32);

#endif
