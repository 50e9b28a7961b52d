/* What each hart does once it is on its own stack. */
#include "runtime/libc/start.h"
#include "runtime/init/arguments.h"
#include "runtime/tasks/tasks.h"

static void check_in(void *unused) {
    (void)unused;
}

void ant__run_hart(void) {
    ant__current = &ant__self()->primary;
    hal_context_adopt(&ant__current->hal);
    ant__tasks_thread_begin();
    if (ant__options.prelude)
        ant__options.prelude();
    if (ant_hart() != hal_machine.main_hart)
        ant__work_for_ever();
    /* No program should time the harts' start. */
    ant_on_all(check_in, NULL);
    char **argv;
    char **environment;
    int argc = ant__program_arguments(&argv, &environment);
    ant__run_program(argc, argv, environment);
}
