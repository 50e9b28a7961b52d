/* Reports a deadlock. Only a hart itself can say where it is, so each takes its backtrace and wakes
 * the next, whose sleep then fails too. The last one prints for all. */
#include "runtime/kernel/console.h"
#include "runtime/kernel/panic.h"
#include "runtime/kernel/wait.h"

static void print_wait(const struct ant__thread *thread) {
    struct hal_trace trace = *thread->hart->deadlock_trace;
    if (thread != thread->hart->run_queue.last->next)
        hal_trace_of(&thread->hal, &trace);
    ant__print_thread(thread);
    ant__console_print(" waits for ");
    ant__print_object(thread->wait_name ? thread->wait_name : "its hart", thread->wait_object);
    if (thread->wait_owner)
        ant__print_owner(hal_load(thread->wait_owner));
    ant__console_print("\n");
    ant__print_trace(thread, &trace);
}

void ant__deadlock(void) {
    struct hal_trace trace;
    hal_trace_here(&trace);
    ant__self()->deadlock_trace = &trace;
    for (unsigned i = 0; i < hal_machine.hart_count; i++) {
        if (ant__hart(i)->deadlock_trace)
            continue;
        hal_wake(i, 1);
        for (;;)
            hal_sleep(false);
    }

    ant__console_seize(CHANNEL_FAULT);
    ant__console_print("antler: deadlock: every hart is asleep\n");
    for (unsigned i = 0; i < hal_machine.hart_count; i++) {
        print_wait(&ant__hart(i)->primary);
        for (struct ant__thread *each = ant__hart(i)->run_queue.threads; each; each = each->sibling)
            print_wait(each);
    }
    ant__failed();
}
