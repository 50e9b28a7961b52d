/* The one system call that libstdc++ makes: see runtime/libc/cxx/futex.c. */
#ifndef ANTLER_SYS_SYSCALL_H
#define ANTLER_SYS_SYSCALL_H

#include <sys/cdefs.h>

#define SYS_futex 98

__BEGIN_DECLS
long syscall(long, ...) __asm__("ant__futex_syscall");
__END_DECLS

#endif
