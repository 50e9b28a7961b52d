/* Runs `main` with no C library, for CFLAGS=-nolibc. A program has puts() to speak with. */
#include "runtime/core/chip.h"
#include "runtime/core/console.h"
#include "runtime/core/options.h"

int main(int argc, char **argv);
int puts(const char *text);

extern void (*const __init_array_start[])(void), (*const __init_array_end[])(void);

void ant__run_program(void) {
    char **argv;
    int argc = ant__program_arguments(&argv);
    for (void (*const *constructor)(void) = __init_array_start; constructor < __init_array_end;
         constructor++)
        (*constructor)();
    int status = main(argc, argv);
    ant__console_seize(CHANNEL_OUTPUT); /* or another hart's line might be cut short */
    ant__console_exit(status & 0xff);
}

void ant__libc_thread_ends(void) {}

__attribute__((weak)) int puts(const char *text) {
    static ant_lock_t lock; /* keeps the line and its end together */
    ant_lock(&lock);
    ant__console_write(CHANNEL_OUTPUT, text, __builtin_strlen(text));
    ant__console_write(CHANNEL_OUTPUT, "\n", 1);
    ant_unlock(&lock);
    return 0;
}
