/* Hand-off: one hart runs at a time, and the others wait inside the plugin. They wait as fibers of
 * one host thread or, under a debugger and on hosts without fibers, on semaphores.
 *
 * To stop the machine, QEMU needs every hart back at the end of a block, and it tells a plugin
 * nothing. So there are two ways to let them go: for good, when asked through a pipe; and under a
 * debugger, for one block at a time, whenever the scheduled hart stands still. */
#ifndef MODEL_PLUGIN_HANDOFF_H
#define MODEL_PLUGIN_HANDOFF_H

#include "sim/model.h"

/* `release_pipe` may be -1. */
void handoff_init(bool allow_fibers, int release_pipe);

/* Each hart calls it once. The last to come calls start() and schedules the first hart. */
void handoff_join(struct hart *hart, unsigned count, void (*start)(void));

/* Under a debugger, these go round every use of the model. Only a new block waits to run. */
void handoff_enter(struct hart *hart, bool new_block);
void handoff_leave(void);

#endif
