/* How a run ends badly: who failed, why, and by what way it had come there. */
#include "runtime/core/console.h"
#include "runtime/debug/debug.h"
#include "runtime/memory/tlsf.h"

enum { STATUS_REFUSED = 2 };

void ant__print_object(const char *what, const void *object) {
    const char *name = ant__name_of(object);
    if (name)
        ant__console_print("%s \"%s\"", what, name);
    else
        ant__console_print(object ? "%s at %p" : "%s", what, object);
}

void ant__print_context(const struct ant__context *context) {
    if (context != &context->hart->own) {
        ant__print_object("the thread", context);
        ant__console_print(" on ");
    }
    ant__console_print("hart %u", context->hart->hal.index);
}

void ant__print_holder(hal_word_t owner) {
    ant__console_print(", which ");
    if (owner)
        ant__print_context((const struct ant__context *)owner);
    ant__console_print(owner ? " holds" : "nobody holds");
}

void ant__print_trace(const struct ant__context *context, const struct hal_trace *trace) {
    hal_trace_print(trace, context ? (uintptr_t)context->canary : 0,
                    context ? context->stack_top : 0);
}

/* Returns who has failed. Not ant__running: after a trap, the TLS is the hart's own. */
static const struct ant__context *begin(void) {
    ant__console_seize(CHANNEL_FAULT);
    const struct hart *hart = ant__self();
    if (!hart) {
        ant__console_print("antler: while booting: ");
        return NULL;
    }
    const struct ant__context *context =
        hart->scheduler.last ? hart->scheduler.last->next : ant__running;
    ant__console_print("antler: ");
    ant__print_context(context);
    ant__console_print(" (cluster %u): ", ant_cluster());
    return context;
}

/* A bad pointer is often a NULL from a heap that nobody checked. */
static void print_full_heap(const struct hart *hart) {
    const struct heap *heap = hart->full_heap;
    ant__console_print("    earlier, its request for %zu bytes found ", hart->refused_size);
    if (heap == ant__chip.dram)
        ant__console_print("DRAM exhausted: raise RAM\n");
    else if (heap == hart->heap)
        ant__console_print("the hart's heap of %zu exhausted: use the cluster's\n", heap->size);
    else
        ant__console_print("the scratch heap of %zu exhausted: raise SCRATCH\n", heap->size);
}

/* Debuggers stop here. */
__attribute__((noinline)) void ant__failed(void) {
    ant__console_exit(ANT_STATUS_PANIC);
}

static _Noreturn void end(const struct ant__context *context, const struct hal_trace *trace) {
    ant__console_print("\n");
    ant__print_trace(context, trace);
    if (context && context->hart->full_heap)
        print_full_heap(context->hart);
    ant__failed();
}

static _Noreturn void end_here(const struct ant__context *context) {
    struct hal_trace trace;
    hal_trace_here(&trace);
    end(context, &trace);
}

void ant_panic(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const struct ant__context *context = begin();
    ant__console_format(format, arguments);
    end_here(context);
}

void ant__fail_on_lock(const char *deed, const void *lock, hal_word_t owner) {
    const struct ant__context *context = begin();
    ant__console_print("%s ", deed);
    ant__print_object("the lock", lock);
    ant__print_holder(owner);
    end_here(context);
}

static void print_overflow(const struct ant__context *context) {
    ant__console_print("stack overflow: it has %zu bytes; %s",
                       (size_t)(context->stack_top - (uintptr_t)context->canary),
                       context->stack_top == hal_self->stack_top ? "raise STACK" : "give it more");
}

void ant__overflow(void) {
    const struct ant__context *context = begin();
    print_overflow(context);
    end_here(context);
}

void ant__trap(const char *cause, uintptr_t value, const struct hal_trace *trace) {
    const struct ant__context *context = begin();
    if (context && (!cause || ant__has_overflowed(context)))
        print_overflow(context);
    else
        ant__console_print("%s (%p)", cause, (void *)value);
    end(context, trace);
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
