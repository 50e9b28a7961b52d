/* Input and output where there are no files: what the harness asks of the runtime. Not public. */
#ifndef ANTLER_PRIVATE_STANDALONE_H
#define ANTLER_PRIVATE_STANDALONE_H

#include <stddef.h>

/* What `antler image` has linked in for INPUT, or NULL. It may be written to. */
void *ant__linked_input(void);

/* Adds bytes to those that `antler report` will find in the UART's log. */
void ant__send_output(const void *data, size_t size);

#endif
