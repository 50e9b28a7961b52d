/* Runs `main` under the host's C library. That has one stdout for all, so each thread's part of it
 * is collected here, and the console takes it a line at a time. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "runtime/kernel/chip.h"
#include "runtime/kernel/console.h"
#include "runtime/libc/start.h"
#include "runtime/libc/summary.h"
#include "runtime/threads/thread.h"

int __real_main(int argc, char **argv, char **environment);

struct line {
    struct line *next;
    ant_atomic_t length; /* atomic: exit() may flush it while its thread still writes */
    char bytes[1024];
};

bool ant__streams_are_shared;

static __thread struct line *own_line;
static ant_fair_lock_t lines_lock;
static struct line *lines;

static void flush(struct line *line) {
    ant__console_write(CHANNEL_OUTPUT, line->bytes, ant_atomic_swap(&line->length, 0));
}

static struct line *current_line(void) {
    if (own_line)
        return own_line;
    if (ant__streams_are_shared) {
        static struct line shared; /* under stdout's own lock */
        return lines = &shared;
    }
    if (!(own_line = calloc(1, sizeof *own_line)))
        ant_panic("the host has no room for a line of output");
    ant_fair_lock(&lines_lock);
    own_line->next = lines;
    lines = own_line;
    ant_fair_unlock(&lines_lock);
    return own_line;
}

static ssize_t collect(void *unused, const char *bytes, size_t size) {
    struct line *line = current_line();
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

static void flush_own_line(void) {
    if (own_line)
        flush(own_line);
}

static void flush_all(void) {
    ant_fair_lock(&lines_lock);
    for (struct line *line = lines; line; line = line->next)
        flush(line);
    ant_fair_unlock(&lines_lock);
    ant__summary_end();
}

void ant__run_program(int argc, char **argv, char **environment) {
    environ = environment;
    ant__thread_exit_hook = flush_own_line;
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
    flush_own_line();
    ant_panic("%s:%u: assertion failed: %s", file, line, condition);
}
