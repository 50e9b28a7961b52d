/* What the rest of the runtime asks of the heaps. */
#ifndef RUNTIME_MEMORY_HEAP_H
#define RUNTIME_MEMORY_HEAP_H

#include <stddef.h>

/* ant_free(), with the place to blame. */
void ant__free(void *block, const void *place);

/* The most scratch that any cluster has had in use since the last reset, its stacks included. */
size_t ant__scratch_peak(void);
void ant__reset_scratch_peak(void);

#endif
