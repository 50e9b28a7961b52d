/* Runs `main` with no C library, for CFLAGS=-nolibc. A program prints with puts(). */
#include "runtime/libc/start.h"
#include "runtime/kernel/chip.h"
#include "runtime/kernel/console.h"

int main(int argc, char **argv);
int puts(const char *text);

extern void (*const __init_array_start[])(void), (*const __init_array_end[])(void);

void ant__run_program(int argc, char **argv, char **environment) {
    (void)environment;
    for (void (*const *constructor)(void) = __init_array_start; constructor < __init_array_end;
         constructor++)
        (*constructor)();
    int status = main(argc, argv);
    ant__console_seize(CHANNEL_OUTPUT); /* or another hart's line might be cut short */
    ant__exit(status & 0xff);
}

__attribute__((weak)) int puts(const char *text) {
    static ant_fair_lock_t lock; /* keeps the line and its end together */
    ant_fair_lock(&lock);
    ant__console_write(CHANNEL_OUTPUT, text, __builtin_strlen(text));
    ant__console_write(CHANNEL_OUTPUT, "\n", 1);
    ant_fair_unlock(&lock);
    return 0;
}
