/* The device's watch on the stack pointer, which finds an overflow before it has done any harm.
 *
 * Only an instruction that moves the pointer down across the thread's limit counts. So a program
 * may switch to stacks of its own. */
#ifndef MODEL_DEVICE_STACK_H
#define MODEL_DEVICE_STACK_H

#include "isa/decode.h"
#include "sim/model.h"

enum { STACK_GROWS_BY_A_REGISTER = -1 };

/* How many bytes a block's constants take from the stack at most; or the above. */
int64_t stack_growth(const struct instruction *code, size_t count);

/* As a block with that growth starts. It may set `watches_stack`. */
void stack_on_block(struct hart *hart, uint64_t pc, int64_t growth);

/* While that is set: after each store, and as the next block starts. */
void stack_on_store(struct hart *hart, uint64_t pc);
void stack_on_next_block(struct hart *hart, uint64_t pc);

#endif
