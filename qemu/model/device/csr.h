/* The counter CSRs: cycle, time and instret, mcycle and minstret, and their upper halves.
 *
 * QEMU answers these from the host's clock, and a plugin cannot write a register. So when time
 * starts, each instruction that uses one becomes a load or a store of the firmware's
 * `counter_window`, which the model fills just before it. One window serves all harts, as only one
 * runs at a time. */
#ifndef MODEL_DEVICE_CSR_H
#define MODEL_DEVICE_CSR_H

#include "isa/decode.h"
#include "sim/model.h"

enum { CSR_COMMAND = 1 }; /* as a doorbell's, but no firmware can ring it */

/* Rewrites the image's code. */
void csr_init(void);

/* Decodes an instruction as it was before that. */
struct instruction csr_decode(uint32_t bits, uint64_t pc);

/* Before such an instruction, and after one that writes a counter. */
void csr_fill_window(const struct hart *hart);
void csr_take_window(const struct hart *hart);

/* Of an instruction that rings CSR_COMMAND. */
static inline bool csr_is_write(const struct instruction *insn) {
    return insn->operands.reads != 0;
}

#endif
