/* Fibers: one host thread runs the stacks of many, and switches without the kernel.
 *
 * A switch also swaps the thread pointer, so QEMU finds each hart's thread-local variables as if
 * the hart were still on the thread that it began on. That thread only waits. */
#ifndef MODEL_PLUGIN_FIBER_H
#define MODEL_PLUGIN_FIBER_H

#include <stdbool.h>

struct fiber {
    void *_Atomic stack_pointer; /* NULL unless it is suspended */
};

bool fibers_supported(void);

/* Suspends the caller as `self`, and blocks its thread for good. Returns on the thread that
 * resumes it. */
void fiber_detach(struct fiber *self);

/* Suspends the caller and resumes `to`. If another thread has taken `to`, this one blocks for good.
 */
void fiber_switch(struct fiber *self, struct fiber *to);

void fiber_await_suspension(const struct fiber *fiber);

/* Gives the calling thread to that fiber, as soon as it is suspended. It does not return. */
void fiber_run(struct fiber *fiber);

#endif
