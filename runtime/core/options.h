/* The boot arguments: `--name=value` words for the runtime, then `--`, then the program's argv.
 * Words are parted by spaces, and %XX stands for a byte; an empty word is %00. */
#ifndef RUNTIME_CORE_OPTIONS_H
#define RUNTIME_CORE_OPTIONS_H

#include <stddef.h>

struct options {
    size_t clusters; /* 0: as many as cluster_harts asks for */
    size_t cluster_harts, io_harts, scratch, stack;
    size_t hosted; /* the antler command is there: it takes framed output, and serves files */
    const char *format, *chip, *chip_crc32;
    char *program_words; /* for ant__next_word() */
};
extern struct options ant__options;

void ant__read_options(char *arguments);

/* Decodes the word at *cursor in place and moves past it, or returns NULL. */
char *ant__next_word(char **cursor);

#endif
