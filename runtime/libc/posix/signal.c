/* Signals that a thread sends to itself. Handlers belong to the program, and masks to each thread;
 * newlib would keep the handlers by thread too. */
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <unistd.h>

#include "runtime/libc/libc.h"

#define BIT(signal) ((sigset_t)1 << (signal))
#define UNSTOPPABLE (BIT(SIGKILL) | BIT(SIGSTOP))
#define IGNORED (BIT(SIGCHLD) | BIT(SIGCONT) | BIT(SIGURG) | BIT(SIGWINCH))

static ant_fair_lock_t lock;
static struct sigaction actions[NSIG];
static __thread sigset_t blocked, pending;

static bool exists(int signal) {
    return signal > 0 && signal < NSIG;
}

REPLACEABLE int sigaction(int signal, const struct sigaction *action, struct sigaction *before) {
    if (!exists(signal) || (action && BIT(signal) & UNSTOPPABLE))
        return ant__fail(EINVAL);
    ant_fair_lock(&lock);
    struct sigaction old = actions[signal];
    actions[signal] = action ? *action : old;
    ant_fair_unlock(&lock);
    if (action && action->sa_handler == SIG_IGN)
        pending &= ~BIT(signal);
    if (before)
        *before = old;
    return 0;
}

/* The handler stays, as with glibc. */
_sig_func_ptr signal(int number, _sig_func_ptr handler) {
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART};
    return sigaction(number, &action, &action) ? SIG_ERR : action.sa_handler;
}

/* Returns false if the signal's default action is due. */
static bool handle(int signal) {
    ant_fair_lock(&lock);
    struct sigaction action = actions[signal];
    if (action.sa_flags & SA_RESETHAND)
        actions[signal] = (struct sigaction){.sa_handler = SIG_DFL};
    ant_fair_unlock(&lock);
    if (action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN)
        return action.sa_handler == SIG_IGN;

    sigset_t outer = blocked;
    blocked |= (action.sa_mask | (action.sa_flags & SA_NODEFER ? 0 : BIT(signal))) & ~UNSTOPPABLE;
    if (action.sa_flags & SA_SIGINFO)
        action.sa_sigaction(signal, &(siginfo_t){.si_signo = signal, .si_code = SI_USER}, NULL);
    else
        action.sa_handler(signal);
    blocked = outer;
    return true;
}

static void deliver(void) {
    for (sigset_t due; (due = pending & ~blocked);) {
        int signal = __builtin_ctzl(due);
        pending &= ~BIT(signal);
        if (!handle(signal) && !(BIT(signal) & IGNORED)) {
            ant__flush_at_exit();
            ant_panic("the program ends by signal %d", signal);
        }
    }
}

void ant__handle_abort(const char *reason, ...) {
    struct sigaction action;
    sigaction(SIGABRT, NULL, &action);
    /* It is blocked if the handler itself aborts. */
    if (blocked & BIT(SIGABRT) || action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN)
        return;
    if (reason) {
        va_list arguments;
        va_start(arguments, reason);
        vfprintf(stderr, reason, arguments);
        va_end(arguments);
        fputc('\n', stderr);
    }
    handle(SIGABRT);
}

int raise(int signal) {
    if (signal && !exists(signal))
        return ant__fail(EINVAL);
    pending |= signal ? BIT(signal) : 0;
    deliver();
    return 0;
}

int _kill_r(struct _reent *reent, pid_t process, int signal) {
    (void)reent;
    return !process || process == getpid() ? raise(signal) : ant__fail(ESRCH);
}

/* With newlib's, the linker would take its _kill_r() too, unless something else needs this file. */
REPLACEABLE int kill(pid_t process, int signal) {
    return _kill_r(_REENT, process, signal);
}

REPLACEABLE int pthread_sigmask(int how, const sigset_t *set, sigset_t *before) {
    sigset_t old = blocked;
    if (set && how != SIG_BLOCK && how != SIG_UNBLOCK && how != SIG_SETMASK)
        return EINVAL;
    if (set)
        blocked = how == SIG_BLOCK ? old | *set : how == SIG_UNBLOCK ? old & ~*set : *set;
    blocked &= ~UNSTOPPABLE;
    if (before)
        *before = old;
    deliver();
    return 0;
}

REPLACEABLE int sigprocmask(int how, const sigset_t *set, sigset_t *before) {
    return ant__fail_if(pthread_sigmask(how, set, before));
}

REPLACEABLE int sigpending(sigset_t *set) {
    *set = pending;
    return 0;
}

struct ant__sigjmp *ant__save_mask(sigjmp_buf place, int saves_mask) {
    place->__saves_mask = saves_mask;
    place->__mask = blocked;
    return place;
}

REPLACEABLE void siglongjmp(sigjmp_buf place, int value) {
    if (place->__saves_mask)
        pthread_sigmask(SIG_SETMASK, &place->__mask, NULL);
    longjmp(place->__registers, value);
}
