/* Whose rights the program has over the host's files. */
#include <unistd.h>

#include "runtime/libc/files/syscall.h"

/* clang-format off */
REPLACEABLE uid_t getuid(void) { return (uid_t)SYSCALL(SYS_GETUID); }
REPLACEABLE uid_t geteuid(void) { return (uid_t)SYSCALL(SYS_GETEUID); }
REPLACEABLE gid_t getgid(void) { return (gid_t)SYSCALL(SYS_GETGID); }
REPLACEABLE gid_t getegid(void) { return (gid_t)SYSCALL(SYS_GETEGID); }
/* clang-format on */
