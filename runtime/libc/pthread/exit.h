/* pthread_exit() in steps, for the one that C++ needs. */
#ifndef RUNTIME_LIBC_PTHREAD_EXIT_H
#define RUNTIME_LIBC_PTHREAD_EXIT_H

#include <stdint.h>

/* Runs the cleanup handlers that were pushed below that address of the stack. */
void ant__run_cleanups_below(uintptr_t address);

_Noreturn void ant__finish_pthread(void *result);

#endif
