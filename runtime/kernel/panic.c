/* Reports a failure: which hart or thread failed, why, and its backtrace. */
#include "runtime/kernel/panic.h"

#include "runtime/kernel/console.h"

enum { STATUS_REFUSED = 2 };

hal_word_t ant__name_hook;

void ant__print_object(const char *kind, const void *object) {
    ant__name_fn *name_of = (ant__name_fn *)hal_load(&ant__name_hook);
    const char *name = name_of ? name_of(object) : NULL;
    if (name)
        ant__console_print("%s \"%s\"", kind, name);
    else
        ant__console_print(object ? "%s at %p" : "%s", kind, object);
}

void ant__print_thread(const struct ant__thread *thread) {
    if (!ant__is_primary(thread)) {
        ant__print_object("the thread", thread);
        ant__console_print(" on ");
    }
    ant__console_print("hart %u", thread->hart->hal.index);
}

void ant__print_owner(hal_word_t owner) {
    ant__console_print(", which ");
    if (owner)
        ant__print_thread((const struct ant__thread *)owner);
    ant__console_print(owner ? " holds" : "nobody holds");
}

/* runtime/linux has its own. */
__attribute__((weak)) void ant__print_trace(const struct ant__thread *thread,
                                            const struct hal_trace *trace) {
    hal_trace_print(trace, thread ? (uintptr_t)thread->canary : 0, thread ? thread->stack_top : 0);
}

/* Returns who has failed. Not ant__current: after a trap, the TLS is the hart's own. */
static const struct ant__thread *begin(void) {
    ant__console_seize(CHANNEL_FAULT);
    const struct hart *hart = ant__self();
    if (!hart) {
        ant__console_print("antler: while booting: ");
        return NULL;
    }
    const struct ant__thread *thread = hart->run_queue.last->next;
    ant__console_print("antler: ");
    ant__print_thread(thread);
    ant__console_print(" (cluster %u): ", ant_cluster());
    return thread;
}

/* Debuggers stop here. */
__attribute__((noinline)) void ant__failed(void) {
    ant__exit(ANT_STATUS_PANIC);
}

static _Noreturn void end(const struct ant__thread *thread, const struct hal_trace *trace) {
    ant__console_print("\n");
    ant__print_trace(thread, trace);
    if (thread && thread->hart->print_hint)
        thread->hart->print_hint();
    ant__failed();
}

static _Noreturn void end_here(const struct ant__thread *thread) {
    struct hal_trace trace;
    hal_trace_here(&trace);
    end(thread, &trace);
}

void ant_panic(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const struct ant__thread *thread = begin();
    ant__console_format(format, arguments);
    end_here(thread);
}

void ant__panic_on_lock(const char *action, const void *lock, hal_word_t owner) {
    const struct ant__thread *thread = begin();
    ant__console_print("%s ", action);
    ant__print_object("the lock", lock);
    ant__print_owner(owner);
    end_here(thread);
}

static bool has_told_of_overflow;

static void print_overflow(const struct ant__thread *thread) {
    has_told_of_overflow = true;
    ant__console_print("stack overflow: it has %zu bytes; %s",
                       (size_t)(thread->stack_top - (uintptr_t)thread->canary),
                       thread->stack_top == thread->hart->hal.stack_top ? "raise STACK"
                                                                        : "give it more");
}

/* A stack that overflows runs into those of the harts before it, so the last is to blame. */
void ant__exit(int status) {
    for (unsigned i = hal_self ? hal_machine.hart_count : 0; i-- && !has_told_of_overflow;) {
        const struct ant__thread *thread = &ant__hart(i)->primary;
        if (!thread->zone || !ant__has_damaged_zone(thread))
            continue;
        ant__console_switch(CHANNEL_FAULT);
        ant__console_print("antler: hart %u: ", i);
        print_overflow(thread);
        ant__console_print("\n");
        status = ANT_STATUS_PANIC;
    }
    ant__console_exit(status);
}

void ant__overflow(void) {
    const struct ant__thread *thread = begin();
    print_overflow(thread);
    end_here(thread);
}

void ant__trap(const char *cause, uintptr_t value, const struct hal_trace *trace) {
    const struct ant__thread *thread = begin();
    if (thread &&
        (!cause ||
         (HAL_BOARD_WIDE_GUARD && value >= thread->guard.start && value < thread->guard.end) ||
         ant__has_damaged_zone(thread)))
        print_overflow(thread);
    else
        ant__console_print("%s (%p)", cause, (void *)value);
    end(thread, trace);
}

void ant__refuse(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    ant__console_seize(CHANNEL_ERROR);
    ant__console_print("antler: ");
    ant__console_format(format, arguments);
    ant__console_print("\n");
    ant__console_exit(STATUS_REFUSED);
}
