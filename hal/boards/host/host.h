/* What the parts of the host board share. */
#ifndef HAL_BOARDS_HOST_HOST_H
#define HAL_BOARDS_HOST_HOST_H

#include "hal/hal.h"

/* Starts a pthread for a hart or a thread that asks for that much stack. */
bool host_start(size_t stack_size, void (*entry)(void *), void *argument);

/* The calling pthread is now the one that runs its hart. */
void host_take_hart(void);

/* Makes signals into traps. Then it answers SIGQUIT by saying where each hart is, for ever. */
void host_catch_signals(void);
_Noreturn void host_watch(void);

/* Around a pthread's life: it gets a stack to report its own stack's overflow on. */
void host_guard_thread(void);
void host_unguard_thread(void);

#endif
