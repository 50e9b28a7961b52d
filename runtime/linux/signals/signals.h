/* Signals. One that is sent twice before it is handled counts once, whatever its number. */
#ifndef RUNTIME_LINUX_SIGNALS_SIGNALS_H
#define RUNTIME_LINUX_SIGNALS_SIGNALS_H

#include "runtime/linux/threads/task.h"

struct linux_siginfo {
    int32_t number, error, code;
    union {
        uint64_t address; /* of a fault */
        int32_t sender;
        char whole[112];
    };
};

struct linux_sigaction {
    uint64_t handler, flags, mask;
};

enum { LINUX_SA_ONSTACK = 0x08000000, LINUX_SA_RESTART = 0x10000000 };

/* ---- signals.c ---- */

/* Whether the caller has a signal to handle, or the one that it waits for. */
bool linux_has_signal(void);

/* Ends the run, or arranges for the handlers to run, on the way back to user mode. Given
 * `first_argument`, it restarts the interrupted system call unless a handler asks otherwise. */
void linux_deliver_signals(const uint64_t *first_argument);

/* The same for a fault of the caller's. Returns false if the program does not handle it. */
bool linux_deliver_fault(int number, int code, uint64_t address);

void linux_set_blocked(uint64_t mask);

int64_t linux_sigaction(int number, uint64_t action, uint64_t old_action, uint64_t set_size);
int64_t linux_sigprocmask(int how, uint64_t set, uint64_t old_set, uint64_t set_size);
int64_t linux_sigpending(uint64_t set);
int64_t linux_sigsuspend(uint64_t set);
int64_t linux_sigtimedwait(uint64_t set, uint64_t info, uint64_t timeout);
int64_t linux_kill(int pid, int number);
int64_t linux_tgkill(int pid, int tid, int number);

/* ---- frame.c ---- */

/* Maps the page of code that handlers return to. */
void linux_map_signal_return(void);

/* Makes the caller run the handler, and then return to `mask`. Returns false if its stack is full.
 */
bool linux_push_signal_frame(const struct linux_sigaction *action, const struct linux_siginfo *info,
                             uint64_t mask);

void linux_sigreturn(void);
int64_t linux_sigaltstack(uint64_t stack, uint64_t old_stack);

#endif
