/* What QEMU calls as translated code runs. Until every hart has joined, the harts run at once and
 * nothing is counted. */
#ifndef MODEL_PLUGIN_CALLBACKS_H
#define MODEL_PLUGIN_CALLBACKS_H

#include "isa/segment.h"
#include "plugin/qemu_api.h"

/* Before a segment. Its data is the segment or, if `has_choices`, its prices for each vtype. */
qemu_execute_fn *segment_callback(const struct segment *segment, bool has_choices);

/* After an instruction's access. Its data is the instruction. NULL if it needs none. */
qemu_access_fn *access_callback(const struct instruction *insn, bool watches_stack);

/* For a block that moves the stack pointer down; see device/stack.h. */
qemu_execute_fn on_stack_growth;

/* After that, for an access that is a whole block. Its data is the segment. */
qemu_access_fn on_lone_access;

#endif
