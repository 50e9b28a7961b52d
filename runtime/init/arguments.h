/* The boot arguments: `--name=value` words for the runtime, then `--`, then the program's argv.
 * Words are separated by spaces, and %XX stands for a byte; an empty word is %00. */
#ifndef RUNTIME_INIT_ARGUMENTS_H
#define RUNTIME_INIT_ARGUMENTS_H

#include "runtime/kernel/options.h"

void ant__read_options(char *arguments);

/* Returns the arguments to read. `antler image` replaces this, to bring its own. */
char *ant__choose_arguments(char *from_boot);

/* Decodes the word at *cursor in place and moves past it, or returns NULL. */
char *ant__next_word(char **cursor);

/* Returns false if the word is not one of the runtime's options. */
bool ant__apply_option(const char *word);

/* Makes the program's argv and its environment, and returns argc. */
int ant__program_arguments(char ***argv, char ***environment);

#endif
