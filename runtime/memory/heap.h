/* What the rest of the runtime asks of the heaps. */
#ifndef RUNTIME_MEMORY_HEAP_H
#define RUNTIME_MEMORY_HEAP_H

#include "runtime/kernel/chip.h"
#include "runtime/lib/tlsf.h"

/* Boot sets these three. The last two have a copy for each cluster, and for each hart. */
extern struct heap *ant__dram_heap, *ant__cluster_heap, *ant__hart_heap;

/* From that hart's scratch while its cluster's heap is less than half full; otherwise, or for no
 * hart, from DRAM. */
void *ant__alloc_near(const struct hart *hart, size_t size);

/* Leaves malloc()'s caches alone, and counts all that they hold as used. */
ant_heap_info_t ant__heap_info(struct heap *heap);

/* The most scratch that any cluster has had in use since the last reset, its stacks included. */
size_t ant__scratch_peak(void);
void ant__reset_scratch_peak(void);

#endif
