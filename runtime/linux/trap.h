#ifndef RUNTIME_LINUX_TRAP_H
#define RUNTIME_LINUX_TRAP_H

#include "runtime/linux/abi.h"

/* Does all that must come before user mode. `first_argument` is that of a system call which a
 * signal has interrupted and which may be restarted, or NULL. */
void linux_return_to_user(const uint64_t *first_argument);

/* In syscall.c. */
int64_t linux_system_call(uint64_t number, const uint64_t *arguments);

#endif
