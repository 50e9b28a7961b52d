/* Threads and stacks, in ways that the sanitizers can follow. */
#include "hal/boards/host/host.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <ucontext.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#else
#define ASAN_UNPOISON_MEMORY_REGION(memory, size) ((void)(memory), (void)(size))
#define ASAN_POISON_MEMORY_REGION ASAN_UNPOISON_MEMORY_REGION
#define __sanitizer_start_switch_fiber(saved, stack, size) ((void)(saved))
#define __sanitizer_finish_switch_fiber(saved, stack, size) ((void)(saved))
#endif

/* glibc and the sanitizers take far more stack than newlib, and keep their TLS there too. */
enum { STACK_FACTOR = 2, STACK_EXTRA = 1 << 20, GUARD = 1 << 20 };

void hal_memory_allow(const void *memory, size_t size) {
    ASAN_UNPOISON_MEMORY_REGION(memory, size);
}

void hal_memory_forbid(const void *memory, size_t size) {
    ASAN_POISON_MEMORY_REGION(memory, size);
}

struct call {
    void (*function)(void *);
    void *argument;
};

static void *run_pthread(void *allocated) {
    struct call call = *(struct call *)allocated;
    free(allocated);
    host_guard_thread();
    call.function(call.argument);
    return NULL;
}

bool host_start(size_t stack_size, void (*entry)(void *), void *argument) {
    struct call *call = malloc(sizeof *call);
    if (!call)
        return false;
    *call = (struct call){entry, argument};
    pthread_t thread;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    pthread_attr_setstacksize(&attributes, STACK_FACTOR * stack_size + STACK_EXTRA);
    pthread_attr_setguardsize(&attributes, GUARD);
    bool started = pthread_create(&thread, &attributes, run_pthread, call) == 0;
    pthread_attr_destroy(&attributes);
    if (!started)
        free(call);
    return started;
}

static void await_turn(struct hal_context *context) {
    int saved = errno;
    while (sem_wait(&context->turn) != 0)
        continue;
    errno = saved;
}

static void enter(void *argument) {
    struct hal_context *context = argument;
    await_turn(context);
    hal_self = context->hart;
    host_bind_hart();
    context->entry(context->argument);
}

void hal_context_adopt(struct hal_context *context) {
    sem_init(&context->turn, 0, 0);
}

bool hal_context_make(struct hal_context *context, void *stack, size_t size, void *tls,
                      void (*entry)(void *), void *argument) {
    (void)stack, (void)tls;
    *context = (struct hal_context){.entry = entry, .argument = argument};
    hal_context_adopt(context);
    return host_start(size, enter, context);
}

static void hand_off(struct hal_context *to) {
    to->hart = hal_self;
    sem_post(&to->turn);
}

void hal_switch(struct hal_context *from, struct hal_context *to) {
    hal_trace_here(&from->trace);
    hand_off(to);
    await_turn(from);
    host_bind_hart();
}

void hal_switch_for_good(struct hal_context *to, void (*last)(void *), void *argument) {
    last(argument);
    hand_off(to);
    host_unguard_thread();
    pthread_exit(NULL);
}

static __thread struct call *pending;

static void run_pending(void) {
    const void *outer = NULL;
    size_t outer_size = 0;
    __sanitizer_finish_switch_fiber(NULL, &outer, &outer_size);
    pending->function(pending->argument);
    __sanitizer_start_switch_fiber(NULL, outer, outer_size);
    (void)outer, (void)outer_size;
}

/* Not swapcontext(), which AddressSanitizer intercepts only to warn of it. */
void hal_call_on_stack(void *stack, size_t size, void (*function)(void *), void *argument) {
    static __thread void *saved_frames;
    struct call call = {function, argument};
    volatile bool returned = false;
    ucontext_t outer;
    ucontext_t inner;
    void *outer_frames = saved_frames;

    getcontext(&inner);
    inner.uc_stack = (stack_t){.ss_sp = stack, .ss_size = size};
    inner.uc_link = &outer;
    makecontext(&inner, run_pending, 0);
    getcontext(&outer);
    if (!returned) {
        returned = true;
        pending = &call;
        __sanitizer_start_switch_fiber(&saved_frames, stack, size);
        setcontext(&inner);
    }
    __sanitizer_finish_switch_fiber(saved_frames, NULL, NULL);
    saved_frames = outer_frames;
    pending = NULL;
}
