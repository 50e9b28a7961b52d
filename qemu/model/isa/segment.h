/* Translated code, as the model charges for it. */
#ifndef MODEL_ISA_SEGMENT_H
#define MODEL_ISA_SEGMENT_H

#include "isa/decode.h"

enum { SEGMENT_MAX_INSTRUCTIONS = 512 };

/* A run of instructions that only its first may synchronise, and only its last may leave. */
struct segment {
    uint64_t start, end;
    uint32_t instructions, cycles;
    uint32_t runtime_mask; /* all ones in the runtime's code */
    uint32_t taken_cycles; /* more, if it ends in a branch that is taken */
    int32_t issue_cycles;  /* the part of `cycles` that a pipeline adds, or saves */
    uint32_t command;      /* the doorbell that it starts with, if any */
    bool synchronises, starts_block;
    bool branches; /* it ends in a conditional branch */
    const struct instruction *code;
    const struct instruction *jump; /* its last instruction, if that is a branch or a jump */
    void *timings;                  /* cpu/issue.c's tree of them */
};

#endif
