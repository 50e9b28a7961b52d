/* Raises interrupts at the cycles that the model has set for them.
 *
 * QEMU takes an interrupt when a block ends, and its versions cut straight code into blocks
 * differently. So a hart gets it at the end of the first basic block that starts after it came. */
#ifndef MODEL_PLUGIN_INTERRUPTS_H
#define MODEL_PLUGIN_INTERRUPTS_H

#include "isa/segment.h"
#include "sim/model.h"

/* `serial` is a pipe with the bytes for the UART, or -1. Unless they are `typed`, the machine waits
 * for each, so that when they reach the host changes no cycle. */
void interrupts_init(bool supervisor, int serial, bool typed);

/* For a hart whose clock has reached `interrupt_at`, before it executes its segment. */
void interrupts_deliver(struct hart *hart, bool has_jumped);

#endif
