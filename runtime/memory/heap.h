/* What the rest of the runtime asks of the heaps. */
#ifndef RUNTIME_MEMORY_HEAP_H
#define RUNTIME_MEMORY_HEAP_H

#include <stddef.h>

struct cluster;

/* Scratch, but only from the first half of that cluster's heap. */
void *ant__alloc_sparingly(const struct cluster *cluster, size_t size);

/* The most scratch that any cluster has had in use since the last reset, its stacks included. */
size_t ant__scratch_peak(void);
void ant__reset_scratch_peak(void);

#endif
