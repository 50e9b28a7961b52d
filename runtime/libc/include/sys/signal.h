/* newlib's struct sigaction has no sa_sigaction, so it is put out of the way. */
#ifndef ANTLER_SYS_SIGNAL_H
#define ANTLER_SYS_SIGNAL_H

#define sigaction ant__newlib_sigaction
#include_next <sys/signal.h>
#undef sigaction

#if __POSIX_VISIBLE
#define SA_SIGINFO 0x2
#define SA_ONSTACK 0x4
#define SA_RESTART 0x8
#define SA_NODEFER 0x10
#define SA_RESETHAND 0x20

struct sigaction {
    __extension__ union {
        void (*sa_handler)(int);
#if __POSIX_VISIBLE >= 199309
        void (*sa_sigaction)(int, siginfo_t *, void *);
#endif
    };
    sigset_t sa_mask;
    int sa_flags;
};

__BEGIN_DECLS
int sigaction(int, const struct sigaction *, struct sigaction *);
__END_DECLS
#endif

#endif
