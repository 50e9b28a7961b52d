/* The C library's system calls on files. */
#ifndef RUNTIME_LIBC_FILES_SYSCALL_H
#define RUNTIME_LIBC_FILES_SYSCALL_H

#include "runtime/libc/newlib/descriptors.h"
#include "runtime/libc/proxy/syscall.h"

/* Returns -1 on failure, with errno set. */
int64_t ant__syscall(const struct syscall *call);
#define SYSCALL(...) ant__syscall(&(struct syscall){.number = __VA_ARGS__})

/* ant__proxy_syscall(), for a host that has no proxy. */
int64_t ant__semihosted_syscall(const struct syscall *call);

/* The host's descriptor. It is -1, which the host refuses, if ours is closed or a standard stream.
 */
intptr_t ant__handle_of(int descriptor);

/* Of the path in that folder, or without a path of the handle's own file. */
int ant__stat_of(int64_t handle, const char *path, int flags, struct stat *status);

#endif
