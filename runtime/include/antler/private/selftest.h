/* Checking a port: what the runtime and APP=selftest share. Not public. */
#ifndef ANTLER_PRIVATE_SELFTEST_H
#define ANTLER_PRIVATE_SELFTEST_H

#include <stdbool.h>

typedef void ant__prelude_fn(void);

/* A program may define this. The boot hart asks it what every hart is to call before the runtime
 * relies on the port; NULL is nothing. `words` are the program's arguments, not yet split. */
ant__prelude_fn *ant__prelude(const char *words);

/* A prelude. It returns if the port keeps its promises; else it names one, and ends the run. */
void ant__check_port(void);

/* How many of hal.h's promises that has found to be kept, and of options.h's. For the main hart. */
unsigned ant__promises_kept(void);
unsigned ant__options_kept(void);

#endif
