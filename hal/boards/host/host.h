/* What the parts of the host board share. */
#ifndef HAL_BOARDS_HOST_HOST_H
#define HAL_BOARDS_HOST_HOST_H

#include "hal/hal.h"

/* Starts a pthread for a hart or a thread that asks for that much stack. */
bool host_start(size_t stack_size, void (*entry)(void *), void *argument);

/* The calling pthread is now the one that runs its hart. */
void host_bind_hart(void);

/* The first turns signals into traps. The second waits for the SIGQUIT that TIMEOUT sends, prints
 * each hart's backtrace, and exits. */
void host_catch_signals(void);
_Noreturn void host_await_timeout(void);

/* Give a pthread a signal stack, on which it can report a stack overflow, and free that again. */
void host_guard_thread(void);
void host_unguard_thread(void);

#endif
