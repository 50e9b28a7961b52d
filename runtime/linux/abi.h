/* Linux's errors, signals and flags on RISC-V. A system call returns its error negated. */
#ifndef RUNTIME_LINUX_ABI_H
#define RUNTIME_LINUX_ABI_H

#include "runtime/libc/proxy/syscall.h"

enum linux_error {
    LINUX_EPERM = 1,
    LINUX_ESRCH = 3,
    LINUX_EINTR = 4,
    LINUX_EBADF = 9,
    LINUX_ECHILD = 10,
    LINUX_EAGAIN = 11,
    LINUX_ENOMEM = 12,
    LINUX_EACCES = 13,
    LINUX_EFAULT = 14,
    LINUX_EEXIST = 17,
    LINUX_ENODEV = 19,
    LINUX_EINVAL = 22,
    LINUX_EMFILE = 24,
    LINUX_ENOTTY = 25,
    LINUX_ESPIPE = 29,
    LINUX_ENAMETOOLONG = 36,
    LINUX_ENOLCK = 37,
    LINUX_ENOSYS = 38,
    LINUX_ETIMEDOUT = 110,
    /* No program sees these. */
    LINUX_ERESTARTSYS = 512, /* EINTR, unless the signal's handler has SA_RESTART */
    LINUX_UNSUPPORTED,       /* ENOSYS, and the user is told */
};

enum linux_signal {
    LINUX_SIGILL = 4,
    LINUX_SIGTRAP = 5,
    LINUX_SIGBUS = 7,
    LINUX_SIGKILL = 9,
    LINUX_SIGSEGV = 11,
    LINUX_SIGCHLD = 17,
    LINUX_SIGCONT = 18,
    LINUX_SIGSTOP = 19,
    LINUX_SIGURG = 23,
    LINUX_SIGWINCH = 28,
    LINUX_SIGNALS = 64
};

enum { LINUX_PROT_READ = 1, LINUX_PROT_WRITE = 2, LINUX_PROT_EXEC = 4 };

enum { LINUX_PAGE = 4096, LINUX_PID = 1000 };

/* Sv39's lower half. */
#define LINUX_USER_END (UINT64_C(1) << 38)

static inline uint64_t linux_page_down(uint64_t address) {
    return address & -(uint64_t)LINUX_PAGE;
}

static inline uint64_t linux_page_up(uint64_t address) {
    return linux_page_down(address + LINUX_PAGE - 1);
}

static inline uint64_t linux_min(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

#endif
