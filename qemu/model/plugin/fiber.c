#include "plugin/fiber.h"

#include "sim/util.h"

#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

enum { POLL_MICROSECONDS = 1000 };

#if defined __x86_64__ && defined __linux__
#include <asm/hwcap2.h>
#include <sys/auxv.h>

bool fibers_supported(void) {
    return getauxval(AT_HWCAP2) & HWCAP2_FSGSBASE;
}

/* Pushes the callee-saved registers and the thread pointer, and pops those on the stack `to`.
 * Without one it calls pause() for ever, touching neither the stack nor the TLS that it gave up. */
static __attribute__((naked, noinline)) void swap_stacks(__attribute__((unused)) struct fiber *self,
                                                         __attribute__((unused)) void *to) {
    __asm__("push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15; push %fs:0\n"
            "mov %rsp, (%rdi)\n"
            "test %rsi, %rsi; jz 1f\n"
            "mov %rsi, %rsp\n"
            "pop %rax; wrfsbase %rax\n"
            "pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp; ret\n"
            "1: mov $34, %eax; syscall; jmp 1b");
}
#else
bool fibers_supported(void) {
    return false;
}

static void swap_stacks(struct fiber *self, void *to) {
    (void)self, (void)to;
    die("this host has no fibers");
}
#endif

void fiber_detach(struct fiber *self) {
    sigset_t all; /* a handler would run on the stack that is given up */
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, NULL);
    swap_stacks(self, NULL);
}

void fiber_switch(struct fiber *self, struct fiber *to) {
    swap_stacks(self, atomic_exchange(&to->stack_pointer, NULL));
}

void fiber_await_suspension(const struct fiber *fiber) {
    while (!fiber->stack_pointer)
        usleep(POLL_MICROSECONDS);
}

void fiber_run(struct fiber *fiber) {
    struct fiber abandoned;
    void *to;
    while (!(to = atomic_exchange(&fiber->stack_pointer, NULL)))
        usleep(POLL_MICROSECONDS);
    swap_stacks(&abandoned, to);
}
