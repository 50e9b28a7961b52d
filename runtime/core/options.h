/* The boot arguments: `--name=value` words for the runtime, then `--`, then the program's argv.
 * Words are parted by spaces, and %XX stands for a byte; an empty word is %00. */
#ifndef RUNTIME_CORE_OPTIONS_H
#define RUNTIME_CORE_OPTIONS_H

#include <antler/private/selftest.h>

#include <stddef.h>

struct options {
    size_t harts;    /* 0: all that the machine has */
    size_t clusters; /* 0: as many as cluster_harts asks for */
    size_t cluster_harts, io_harts, scratch, stack;
    size_t log, lock_waits, shuffle; /* the last is its seed + 1, and is only reported */
    const char *format, *chip, *chip_crc32;
    char *program_words;
    size_t variables; /* how many of those, at the start, are NAME=value and not argv */
    char **environment;
    ant__prelude_fn *prelude;
};
extern struct options ant__options;

void ant__read_options(char *arguments);

/* Returns the arguments to read. `antler image` replaces this, to bring its own. */
char *ant__choose_arguments(char *from_boot);

/* Decodes the word at *cursor in place and moves past it, or returns NULL. */
char *ant__next_word(char **cursor);

/* Returns false if the word is not one of the runtime's options. */
bool ant__apply_option(const char *word);

/* Makes the program's argv and its `environment`, and returns argc. */
int ant__program_arguments(char ***argv);

#endif
