/* Sending signals, and choosing what happens when one arrives. */
#include "runtime/linux/signals/signals.h"

#include "runtime/linux/fault_report.h"
#include "runtime/linux/memory/memory.h"

enum { DEFAULT, IGNORE };            /* handlers */
enum { BLOCK, UNBLOCK, SET };        /* for sigprocmask() */
enum { BY_KILL = 0, BY_TKILL = -6 }; /* codes */
enum { NO_DEFER = 0x40000000, SYSTEM_CALL_SIZE = 4 };

#define RESET_HANDLER UINT64_C(0x80000000)
#define BIT(number) (UINT64_C(1) << ((number)-1))
#define UNBLOCKABLE (BIT(LINUX_SIGKILL) | BIT(LINUX_SIGSTOP))

static struct linux_sigaction actions[LINUX_SIGNALS + 1]; /* under linux_tasks_lock */
static struct cache_line for_any_task;                    /* pending signals */

static bool is_ignored(int number, uint64_t handler) {
    uint64_t harmless =
        BIT(LINUX_SIGCHLD) | BIT(LINUX_SIGCONT) | BIT(LINUX_SIGURG) | BIT(LINUX_SIGWINCH);
    return handler == IGNORE || (handler == DEFAULT && BIT(number) & harmless);
}

static uint64_t pending(void) {
    return hal_load(&linux_current->pending) | hal_load(&for_any_task.word);
}

static uint64_t wanted_by(const struct task *task) {
    return ~hal_load(&task->blocked) | hal_load(&task->awaited);
}

bool linux_has_signal(void) {
    return pending() & wanted_by(linux_current);
}

/* After the caller has come to want more signals. */
static void look_again(void) {
    hal_swap(&linux_current->needs_attention, true);
}

void linux_set_blocked(uint64_t mask) {
    /* A swap, as send() looks at the mask after it has made the signal pending. */
    hal_swap(&linux_current->blocked, mask & ~UNBLOCKABLE);
    if (linux_has_signal())
        look_again();
}

/* Takes the lowest pending signal of the set. Its number is 0 if there is none. */
static struct linux_siginfo take(uint64_t set) {
    for (uint64_t ready; (ready = pending() & set);) {
        int number = __builtin_ctzll(ready) + 1;
        bool is_own = hal_load(&linux_current->pending) & BIT(number);
        hal_word_t *word = is_own ? &linux_current->pending : &for_any_task.word;
        if (hal_fetch_and(word, ~BIT(number)) & BIT(number))
            return (struct linux_siginfo){number, 0, is_own ? BY_TKILL : BY_KILL, {LINUX_PID}};
    }
    return (struct linux_siginfo){0};
}

static struct linux_sigaction take_action(int number) {
    ant__spin_lock(&linux_tasks_lock);
    struct linux_sigaction action = actions[number];
    if (action.flags & RESET_HANDLER)
        actions[number].handler = DEFAULT;
    ant__spin_unlock(&linux_tasks_lock);
    return action;
}

static bool start_handler(const struct linux_sigaction *action, const struct linux_siginfo *info) {
    struct task *self = linux_current;
    uint64_t blocked = hal_load(&self->blocked);
    if (!linux_push_signal_frame(action, info, self->is_suspended ? self->saved_mask : blocked))
        return false;
    self->is_suspended = false;
    linux_set_blocked(blocked | action->mask | (action->flags & NO_DEFER ? 0 : BIT(info->number)));
    return true;
}

static void restart(const uint64_t *first_argument) {
    if (!first_argument)
        return;
    linux_current->frame->registers.pc -= SYSTEM_CALL_SIZE;
    linux_current->frame->registers.a[0] = *first_argument;
}

void linux_deliver_signals(const uint64_t *first_argument) {
    struct task *self = linux_current;
    for (struct linux_siginfo info; (info = take(~hal_load(&self->blocked))).number;) {
        struct linux_sigaction action = take_action(info.number);
        if (is_ignored(info.number, action.handler))
            continue;
        if (action.handler == DEFAULT)
            linux_fail_by_signal(info.number);
        restart(action.flags & LINUX_SA_RESTART ? first_argument : NULL);
        first_argument = NULL;
        if (!start_handler(&action, &info))
            LINUX_FAIL("its stack has no room for the handler of signal %d", info.number);
    }
    restart(first_argument);
    if (self->is_suspended)
        linux_set_blocked(self->saved_mask);
    self->is_suspended = false;
}

bool linux_deliver_fault(int number, int code, uint64_t address) {
    struct linux_sigaction action = take_action(number);
    return action.handler > IGNORE && !(hal_load(&linux_current->blocked) & BIT(number)) &&
           start_handler(&action, &(struct linux_siginfo){number, 0, code, {address}});
}

/* Under the lock. Without a task, it goes to any that wants it: the caller first. */
static void send(struct task *task, int number) {
    bool is_blocked = hal_load(&(task ? task : linux_current)->blocked) & BIT(number);
    if (!is_blocked && is_ignored(number, actions[number].handler))
        return;
    hal_fetch_or(task ? &task->pending : &for_any_task.word, BIT(number));
    if (!task)
        task = is_blocked ? linux_tasks : linux_current;
    else if (!(wanted_by(task) & BIT(number)))
        return;
    while (task && !(wanted_by(task) & BIT(number)))
        task = task->next;
    if (task)
        linux_task_alert(task);
}

static int64_t send_to(int tid, int number) {
    if (number < 0 || number > LINUX_SIGNALS)
        return -LINUX_EINVAL;
    ant__spin_lock(&linux_tasks_lock);
    struct task *task = linux_task_of(tid);
    if (task && number)
        send(tid ? task : NULL, number);
    ant__spin_unlock(&linux_tasks_lock);
    return task ? 0 : -LINUX_ESRCH;
}

int64_t linux_kill(int pid, int number) {
    return !pid || pid == LINUX_PID || pid == -LINUX_PID ? send_to(0, number) : -LINUX_ESRCH;
}

int64_t linux_tgkill(int pid, int tid, int number) {
    return tid <= 0 ? -LINUX_EINVAL : pid == LINUX_PID ? send_to(tid, number) : -LINUX_ESRCH;
}

int64_t linux_sigaction(int number, uint64_t from, uint64_t to, uint64_t set_size) {
    struct linux_sigaction action;
    if (number < 1 || number > LINUX_SIGNALS || set_size != sizeof action.mask ||
        (from && BIT(number) & UNBLOCKABLE))
        return -LINUX_EINVAL;
    if (from && LINUX_GET(action, from))
        return -LINUX_EFAULT;
    ant__spin_lock(&linux_tasks_lock);
    struct linux_sigaction old = actions[number];
    if (from)
        actions[number] = action;
    ant__spin_unlock(&linux_tasks_lock);
    return to ? LINUX_PUT(to, old) : 0;
}

int64_t linux_sigprocmask(int how, uint64_t from, uint64_t to, uint64_t set_size) {
    uint64_t old = hal_load(&linux_current->blocked);
    uint64_t set;
    if (set_size != sizeof set || (from && (how < BLOCK || how > SET)))
        return -LINUX_EINVAL;
    if (from && LINUX_GET(set, from))
        return -LINUX_EFAULT;
    if (from)
        linux_set_blocked(how == BLOCK ? old | set : how == UNBLOCK ? old & ~set : set);
    return to ? LINUX_PUT(to, old) : 0;
}

int64_t linux_sigpending(uint64_t to) {
    uint64_t set = pending() & hal_load(&linux_current->blocked);
    return LINUX_PUT(to, set);
}

int64_t linux_sigsuspend(uint64_t from) {
    struct task *self = linux_current;
    uint64_t set;
    if (LINUX_GET(set, from))
        return -LINUX_EFAULT;
    self->saved_mask = hal_load(&self->blocked);
    self->is_suspended = true;
    linux_set_blocked(set);
    return linux_wait(NULL, "a signal", 0, 0);
}

int64_t linux_sigtimedwait(uint64_t from, uint64_t to, uint64_t timeout) {
    uint64_t set;
    uint64_t deadline;
    int error = LINUX_GET(set, from) ? -LINUX_EFAULT : linux_deadline(timeout, false, &deadline);
    if (error)
        return error;
    hal_store(&linux_current->awaited, set &= ~UNBLOCKABLE);
    look_again();
    error = linux_wait(NULL, "a signal", 0, deadline);
    hal_store(&linux_current->awaited, 0);
    struct linux_siginfo info = take(set);
    if (!info.number)
        return error == -LINUX_ETIMEDOUT ? -LINUX_EAGAIN : error;
    return to && LINUX_PUT(to, info) ? -LINUX_EFAULT : info.number;
}
