/* What each C library's glue provides: newlib/, host/ and minimal/ have one version each. */
#ifndef RUNTIME_LIBC_START_H
#define RUNTIME_LIBC_START_H

#include <stdbool.h>

/* Runs `main`, on the main hart. */
_Noreturn void ant__run_program(int argc, char **argv, char **environment);

/* A constructor sets this for programs that expect POSIX's one stdin and stdout for all threads. */
extern bool ant__streams_are_shared;

#endif
