/* What instructions cost, apart from their accesses. */
#ifndef MODEL_CPU_CORE_H
#define MODEL_CPU_CORE_H

#include "cpu/pipeline.h"
#include "isa/segment.h"
#include "memory/memory.h"
#include "sim/model.h"

/* Makes the segment that starts at code[0], at address `pc`. It keeps a copy of its code. */
struct segment core_segment(const struct instruction *code, size_t count, uint64_t pc);

/* Leaves the previous segment. Only now is it known whether its branch was taken. */
static inline void core_arrive(struct hart *hart, const struct segment *next) {
    uint64_t cycles = next->start == hart->segment->end ? 0 : hart->segment->taken_cycles;
    hart->clock += cycles;
    hart->spent[HAL_RUNTIME] += cycles & next->runtime_mask;
    hart->segment = next;
}

/* Charges the whole segment ahead. */
static inline void core_execute(struct hart *hart, const struct segment *segment) {
    hart->clock += segment->cycles;
    hart->spent[HAL_RUNTIME] += segment->cycles & segment->runtime_mask;
    hart->instructions += segment->instructions;
}

/* Charges an access by an instruction of the hart's segment. */
static inline void core_access(struct hart *hart, const struct instruction *insn,
                               uint64_t address) {
    if (hart->pipeline)
        pipeline_access(hart, insn, address);
    else
        memory_access(hart, address, insn->kind, hart->clock - insn->ahead);
}

#endif
