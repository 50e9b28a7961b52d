/* What each hart does once it is on its own stack. */
#include "runtime/libc/start.h"
#include "runtime/init/arguments.h"
#include "runtime/kernel/irq/interrupt.h"
#include "runtime/tasks/tasks.h"

#pragma weak ant__interrupts_start

static void check_in(void *unused) {
    (void)unused;
}

void ant__run_hart(void) {
    ant__current = &ant__self()->primary;
    uintptr_t bottom = hal_stack_limit = hal_self->stack_bottom;
    ant__current->guard = (struct hal_range){bottom - hal_self->guard_size, bottom};
    ant__set_stack(ant__current, (void *)bottom, hal_self->stack_top - bottom,
                   hal_self->guard_size ? 0 : ANT__GUARD_ZONE);
    hal_context_adopt(&ant__current->hal);
    ant__tasks_thread_begin();
    if (ant__options.prelude)
        ant__options.prelude();
    if (ant__interrupts_start)
        ant__interrupts_start();
    if (ant_hart() != hal_machine.main_hart)
        ant__work_for_ever();
    /* No program should time the harts' start. */
    ant_on_all(check_in, NULL);
    char **argv;
    char **environment;
    int argc = ant__program_arguments(&argv, &environment);
    ant__run_program(argc, argv, environment);
}
