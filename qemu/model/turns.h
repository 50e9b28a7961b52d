/* Makes QEMU's hart threads take turns: all but one wait inside the plugin.
 *
 * To stop the machine, QEMU needs every thread back at the end of a block, and it tells a plugin
 * nothing. So there are two ways to let them go: for good, when asked through a pipe; and under a
 * debugger, for one block at a time, whenever the hart whose turn it is stands still. */
#ifndef MODEL_TURNS_H
#define MODEL_TURNS_H

#include "model.h"

/* `harts` has MODEL_MAX_HARTS entries. `release_pipe` may be -1. */
void turns_init(struct model *model, struct hart *harts, bool debugged, int release_pipe);

/* Each hart calls it once. The last to come calls start() and gives out the first turn. */
void turns_join(struct hart *hart, unsigned count, void (*start)(void));

/* Under a debugger, these go round every use of the model. Only a new block waits for its turn. */
void turns_enter(struct hart *hart, bool new_block);
void turns_leave(void);

#endif
