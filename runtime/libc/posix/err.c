/* BSD's <err.h> and GNU's <error.h>: a message on standard error, after the program's name. */
#include <err.h>
#include <error.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/libc/libc.h"

REPLACEABLE char *program_invocation_name = "antler";
REPLACEABLE char *program_invocation_short_name = "antler";
REPLACEABLE unsigned error_message_count;
REPLACEABLE int error_one_per_line;
REPLACEABLE void (*error_print_progname)(void);

/* Ends a line that the caller has begun, and unlocks the stream. */
static void finish(const char *format, va_list arguments, const char *cause) {
    if (format)
        vfprintf(stderr, format, arguments);
    fprintf(stderr, "%s%s\n", format && cause ? ": " : "", cause ? cause : "");
    funlockfile(stderr);
}

static void say(const char *format, va_list arguments, const char *cause) {
    flockfile(stderr);
    fprintf(stderr, "%s: ", program_invocation_short_name);
    finish(format, arguments, cause);
}

#define WITH_ARGUMENTS(call)                                                                       \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    call;                                                                                          \
    va_end(arguments)

REPLACEABLE void vwarn(const char *format, va_list arguments) {
    say(format, arguments, strerror(errno));
}

REPLACEABLE void vwarnx(const char *format, va_list arguments) {
    say(format, arguments, NULL);
}

REPLACEABLE void verr(int status, const char *format, va_list arguments) {
    say(format, arguments, strerror(errno));
    exit(status);
}

REPLACEABLE void verrx(int status, const char *format, va_list arguments) {
    say(format, arguments, NULL);
    exit(status);
}

REPLACEABLE void warn(const char *format, ...) {
    WITH_ARGUMENTS(vwarn(format, arguments));
}

REPLACEABLE void warnx(const char *format, ...) {
    WITH_ARGUMENTS(vwarnx(format, arguments));
}

REPLACEABLE void err(int status, const char *format, ...) {
    WITH_ARGUMENTS(verr(status, format, arguments));
}

REPLACEABLE void errx(int status, const char *format, ...) {
    WITH_ARGUMENTS(verrx(status, format, arguments));
}

static void report(int status, int number, const char *file, unsigned line, const char *format,
                   va_list arguments) {
    fflush(stdout);
    flockfile(stderr);
    error_message_count++;
    if (error_print_progname)
        error_print_progname();
    else
        fprintf(stderr, file ? "%s:" : "%s: ", program_invocation_name);
    if (file)
        fprintf(stderr, "%s:%u: ", file, line);
    finish(format, arguments, number ? strerror(number) : NULL);
    if (status)
        exit(status);
}

REPLACEABLE void error(int status, int number, const char *format, ...) {
    WITH_ARGUMENTS(report(status, number, NULL, 0, format, arguments));
}

REPLACEABLE void error_at_line(int status, int number, const char *file, unsigned line,
                               const char *format, ...) {
    static const char *last_file;
    static unsigned last_line;
    if (error_one_per_line && file && last_file && line == last_line && !strcmp(file, last_file))
        return;
    last_file = file;
    last_line = line;
    WITH_ARGUMENTS(report(status, number, file, line, format, arguments));
}
