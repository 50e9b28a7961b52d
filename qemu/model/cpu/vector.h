/* The vector unit. */
#ifndef MODEL_CPU_VECTOR_H
#define MODEL_CPU_VECTOR_H

#include "isa/segment.h"
#include "sim/model.h"

#define MODEL_VTYPES 32 /* of vtype's low bits: the element's width, and the group's size */

/* A segment with vector instructions, as priced for one vtype. */
struct vector_segment {
    struct segment segment;
    unsigned vtype; /* that it leaves behind */
};

/* Prices the segment that starts at code[0] for each vtype that it may start with.
 * Returns NULL if its own price holds for all. */
struct vector_segment *vector_segment(const struct chip *chip, const struct segment *segment,
                                      const struct instruction *code);
/* Charges an element's access, unless that instruction has just paid for the same 64-bit word. */
void vector_access(struct hart *hart, const struct instruction *insn, uint64_t address);

static inline struct segment *vector_choose(struct hart *hart, struct vector_segment *choices) {
    struct vector_segment *choice = &choices[hart->vtype];
    hart->vtype = choice->vtype;
    return &choice->segment;
}

#endif
