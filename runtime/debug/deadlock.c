/* Reports a deadlock. Only a hart itself can say where it is, so each wakes the next, whose sleep
 * then fails too. The last one speaks for all. */
#include "runtime/core/console.h"
#include "runtime/debug/debug.h"
#include "runtime/sync/wait.h"

struct testimony {
    struct hal_trace trace;
    const struct ant__context *context;
};

static void print_wait(const struct ant__context *context) {
    const struct testimony *given = context->hart->testimony;
    struct hal_trace trace = given->trace;
    if (given->context != context)
        hal_trace_of(&context->hal, &trace);
    ant__print_context(context);
    ant__console_print(" waits for ");
    ant__print_object(context->wait->what, context->wait->object);
    if (context->holder)
        ant__print_holder(hal_load(context->holder));
    ant__console_print("\n");
    ant__print_trace(context, &trace);
}

void ant__deadlock(void) {
    struct testimony testimony = {.context = ant__running};
    hal_trace_here(&testimony.trace);
    ant__self()->testimony = &testimony;
    for (unsigned i = 0; i < hal_machine.hart_count; i++) {
        if (ant__hart(i)->testimony)
            continue;
        hal_wake(i, 1);
        for (;;)
            hal_sleep(false);
    }

    ant__console_seize(CHANNEL_FAULT);
    ant__console_print("antler: deadlock: every hart is asleep\n");
    for (unsigned i = 0; i < hal_machine.hart_count; i++) {
        print_wait(&ant__hart(i)->own);
        for (ant_thread_t *each = ant__hart(i)->scheduler.threads; each; each = each->sibling)
            print_wait(&each->context);
    }
    ant__failed();
}
