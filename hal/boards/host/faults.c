/* Signals as traps, and backtraces. */
#include "hal/boards/host/host.h"

#include <execinfo.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SIGNAL_STACK = 1 << 16, NEAR_THE_STACK = 1 << 20, STATUS_TIMED_OUT = 124 };

/* The first report ends the run. A heap of ours may hold the only pointer to a block, where the
 * leak checker does not look. */
const char *__tsan_default_options(void);
const char *__tsan_default_options(void) {
    return "halt_on_error=1:atexit_sleep_ms=0";
}
const char *__asan_default_options(void);
const char *__asan_default_options(void) {
    return "detect_leaks=0:use_sigaltstack=0";
}

void hal_trace_here(struct hal_trace *trace) {
    trace->count = backtrace(trace->calls, HAL_TRACE_CALLS);
}

void hal_trace_of(const struct hal_context *context, struct hal_trace *trace) {
    *trace = context->trace;
}

void hal_trace_print(const struct hal_trace *trace, uintptr_t stack_bottom, uintptr_t stack_top) {
    (void)stack_bottom, (void)stack_top;
    ant__console_print("    calls");
    for (int i = 0; i < trace->count; i++)
        ant__console_print(" %zx", (size_t)trace->calls[i] - 1);
    ant__console_print("\n");
}

static __thread uintptr_t stack_end;
static __thread void *signal_stack;
static hal_word_t pthreads[HAL_MAX_HARTS];

void host_bind_hart(void) {
    hal_store(&pthreads[hal_self->index], (hal_word_t)pthread_self());
}

void host_guard_thread(void) {
    pthread_attr_t attributes;
    void *stack;
    size_t size;
    pthread_getattr_np(pthread_self(), &attributes);
    pthread_attr_getstack(&attributes, &stack, &size);
    pthread_attr_destroy(&attributes);
    stack_end = (uintptr_t)stack;
    signal_stack = malloc(SIGNAL_STACK);
    sigaltstack(&(stack_t){.ss_sp = signal_stack, .ss_size = SIGNAL_STACK}, NULL);
}

void host_unguard_thread(void) {
    sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
    free(signal_stack);
}

/* A backtrace from the interrupted instruction: drops the frames up to the signal trampoline. */
static void trace_interrupted(struct hal_trace *trace) {
    struct sigaction action;
    int skipped = 0;
    hal_trace_here(trace);
    sigaction(SIGSEGV, NULL, &action);
    for (int i = 0; i < trace->count - 1; i++)
        if (trace->calls[i] == (void *)action.sa_restorer)
            skipped = i + 1;
    trace->count -= skipped;
    memmove(trace->calls, trace->calls + skipped, trace->count * sizeof *trace->calls);
    trace->calls[0] = (char *)trace->calls[0] + 1; /* printing takes 1 off a return address */
}

static void on_fault(int signal, siginfo_t *info, void *unused) {
    struct hal_trace trace;
    uintptr_t address = (uintptr_t)info->si_addr;
    (void)unused;
    trace_interrupted(&trace);
    if (signal == SIGSEGV && stack_end - 1 - address < NEAR_THE_STACK)
        ant__trap(NULL, address, &trace);
    ant__trap(signal == SIGILL    ? "illegal instruction"
              : signal == SIGFPE  ? "division by zero"
              : signal == SIGABRT ? "abort()"
                                  : "access to a bad address",
              signal == SIGABRT ? 0 : address, &trace);
}

static sem_t trace_is_saved;
static struct hal_trace saved_trace;

/* The hart may be inside the C library, so `host_await_timeout` does the printing. */
static void save_backtrace(int signal, siginfo_t *info, void *unused) {
    (void)signal, (void)info, (void)unused;
    trace_interrupted(&saved_trace);
    sem_post(&trace_is_saved);
    for (;;)
        pause();
}

static void print_backtrace(unsigned hart) {
    char line[32 + 20 * HAL_TRACE_CALLS];
    int length = sprintf(line, "\x10w%u", hart); /* see qemu/antler/runners/console.py */
    for (int i = 0; i < saved_trace.count; i++)
        length += sprintf(line + length, " %zx", (size_t)saved_trace.calls[i] - 1);
    line[length++] = '\n';
    for (int i = 0; i < length; i++)
        hal_board_put(line[i]);
}

static void set_handler(int signal, void (*handler)(int, siginfo_t *, void *)) {
    struct sigaction action = {.sa_sigaction = handler, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    sigaction(signal, &action, NULL);
}

static sigset_t quit;

void host_catch_signals(void) {
    static const int faults[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT};
    struct hal_trace trace;
    hal_trace_here(&trace); /* the first backtrace loads a library, which a handler must not */
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
        set_handler(faults[i], on_fault);
    sem_init(&trace_is_saved, 0, 0);
    set_handler(SIGUSR1, save_backtrace);
    sigemptyset(&quit);
    sigaddset(&quit, SIGQUIT);
    pthread_sigmask(SIG_BLOCK, &quit, NULL);
}

void host_await_timeout(void) {
    int signal;
    sigwait(&quit, &signal);
    for (unsigned i = 0; i < hal_machine.hart_count; i++)
        if (hal_load(&pthreads[i]) &&
            pthread_kill((pthread_t)hal_load(&pthreads[i]), SIGUSR1) == 0 &&
            sem_wait(&trace_is_saved) == 0)
            print_backtrace(i);
    _exit(STATUS_TIMED_OUT);
}
