/* Runs `main` under the host's C library. That has one stdout for all, so each thread's part of it
 * is collected here, and the console takes it a line at a time. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "runtime/core/chip.h"
#include "runtime/core/console.h"
#include "runtime/core/options.h"

int __real_main(int argc, char **argv, char **environment);

struct line {
    struct line *next;
    ant_atomic_t length; /* atomic for the exit's sake, while its thread may still be writing */
    char bytes[1024];
};

static __thread struct line *mine;
static ant_lock_t lines_lock;
static struct line *lines;

static void flush(struct line *line) {
    ant__console_write(CHANNEL_OUTPUT, line->bytes, ant_atomic_swap(&line->length, 0));
}

static struct line *my_line(void) {
    if (mine)
        return mine;
    if (ant__streams_are_shared) {
        static struct line shared; /* under stdout's own lock */
        return lines = &shared;
    }
    if (!(mine = calloc(1, sizeof *mine)))
        ant_panic("the host has no room for a line of output");
    ant_lock(&lines_lock);
    mine->next = lines;
    lines = mine;
    ant_unlock(&lines_lock);
    return mine;
}

static ssize_t collect(void *unused, const char *bytes, size_t size) {
    struct line *line = my_line();
    (void)unused;
    for (size_t i = 0; i < size; i++) {
        size_t length = ant_atomic_load(&line->length);
        line->bytes[length++] = bytes[i];
        ant_atomic_store(&line->length, length);
        if (bytes[i] == '\n' || length == sizeof line->bytes)
            flush(line);
    }
    return (ssize_t)size;
}

void ant__libc_thread_ends(void) {
    if (mine)
        flush(mine);
}

static void flush_all(void) {
    ant_lock(&lines_lock);
    for (struct line *line = lines; line; line = line->next)
        flush(line);
    ant_unlock(&lines_lock);
    ant__summary_end();
}

void ant__run_program(void) {
    char **argv;
    int argc = ant__program_arguments(&argv);
    environ = ant__options.environment;
    stdout = fopencookie(NULL, "w", (cookie_io_functions_t){.write = collect});
    setvbuf(stdout, NULL, _IONBF, 0);
    atexit(flush_all);
    ant__summary_begin();
    exit(__real_main(argc, argv, environ));
}

_Noreturn void __assert_fail(const char *condition, const char *file, unsigned line,
                             const char *function);
void __assert_fail(const char *condition, const char *file, unsigned line, const char *function) {
    (void)function;
    ant__libc_thread_ends();
    ant_panic("%s:%u: assertion failed: %s", file, line, condition);
}
