/* An image that needs no host: its options are built in or typed, its input is linked in, and its
 * console is made of checksummed frames. `antler image` writes the one file that calls this. */
#ifndef RUNTIME_INIT_STANDALONE_STANDALONE_H
#define RUNTIME_INIT_STANDALONE_STANDALONE_H

#include "runtime/init/arguments.h"
#include "runtime/kernel/console.h"

#include "hal/hal.h"

#define ANT__LONGEST_TYPED 200

struct built_in {
    const char *identity; /* a digest of the image */
    char *runtime_words;
    char *program_words; /* from the `--` on; with `prompt`, there is room for what is typed */
    void *input;
    void (*prompt)(char *typed); /* NULL, or ant__prompt */
};

/* Applies the runtime's options, and returns the program's words. */
char *ant__stand_alone(const struct built_in *built_in);

/* Asks for a line, and stores it in `typed` in the syntax of the boot arguments. */
void ant__prompt(char *typed);

/* For ant__console_put. */
void ant__frame_put(enum channel channel, char byte);

#endif
