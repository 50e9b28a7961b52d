/* What a signal's handler finds on its stack, and the return from it. */
#include "runtime/linux/fault_report.h"
#include "runtime/linux/memory/memory.h"
#include "runtime/linux/signals/signals.h"

enum { ON_STACK = 1, DISABLED = 2, MIN_SIGNAL_STACK = 2048 };

/* Linux's struct rt_sigframe. */
struct signal_frame {
    struct linux_siginfo info;
    uint64_t flags, link; /* the ucontext_t starts here */
    struct linux_signal_stack stack;
    uint64_t mask, more_signals[15];
    _Alignas(16) struct hal_user_registers registers;
    uint64_t room_for_quads[33];
};
_Static_assert(sizeof(struct signal_frame) == 1088, "as in Linux");

static uint64_t signal_return;

void linux_map_signal_return(void) {
    /* li a7, 139; ecall. libgcc and gdb know a signal's frame by these. */
    static const uint32_t code[] = {0x08b00893, 0x00000073};
    signal_return = (uint64_t)linux_mmap(0, LINUX_PAGE, LINUX_PROT_WRITE,
                                         LINUX_MAP_PRIVATE | LINUX_MAP_ANONYMOUS, -1, 0);
    LINUX_PUT(signal_return, code);
    linux_mprotect(signal_return, LINUX_PAGE, LINUX_PROT_READ | LINUX_PROT_EXEC);
}

static struct linux_signal_stack own_signal_stack(void) {
    struct linux_signal_stack stack = linux_current->signal_stack;
    bool is_on_it = linux_current->frame->registers.sp - stack.start - 1 < stack.size;
    stack.flags = !stack.size ? DISABLED : is_on_it ? ON_STACK : 0;
    return stack;
}

bool linux_push_signal_frame(const struct linux_sigaction *action, const struct linux_siginfo *info,
                             uint64_t mask) {
    struct hal_user_registers *registers = &linux_current->frame->registers;
    struct signal_frame frame = {*info, .stack = own_signal_stack(), .mask = mask,
                                 .registers = *registers};
    bool changes_stack = action->flags & LINUX_SA_ONSTACK && !frame.stack.flags;
    uint64_t top = changes_stack ? frame.stack.start + frame.stack.size : registers->sp;
    uint64_t sp = (top - sizeof frame) & -_Alignof(struct signal_frame);
    if ((frame.stack.flags == ON_STACK && sp < frame.stack.start) || LINUX_PUT(sp, frame))
        return false;
    registers->pc = action->handler;
    registers->ra = signal_return;
    registers->sp = sp;
    registers->a[0] = (uint64_t)info->number;
    registers->a[1] = sp;
    registers->a[2] = sp + offsetof(struct signal_frame, flags);
    return true;
}

void linux_sigreturn(void) {
    struct hal_user_registers *registers = &linux_current->frame->registers;
    struct signal_frame frame;
    if (LINUX_GET(frame, registers->sp))
        LINUX_FAIL("a signal's handler has returned with a bad stack pointer (%p)",
                   (void *)registers->sp);
    *registers = frame.registers;
    hal_user_reload_floats();
    linux_set_blocked(frame.mask);
}

int64_t linux_sigaltstack(uint64_t from, uint64_t to) {
    struct linux_signal_stack old = own_signal_stack();
    struct linux_signal_stack stack;
    if (from) {
        if (LINUX_GET(stack, from))
            return -LINUX_EFAULT;
        if (old.flags == ON_STACK)
            return -LINUX_EPERM;
        if (!(stack.flags & DISABLED) && stack.size < MIN_SIGNAL_STACK)
            return -LINUX_ENOMEM;
        linux_current->signal_stack =
            stack.flags & DISABLED ? (struct linux_signal_stack){0} : stack;
    }
    return to ? LINUX_PUT(to, old) : 0;
}
