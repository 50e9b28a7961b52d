/* The boot-time allocator of DRAM. It hands out the RAM after the image, less what the device tree
 * reserves, and never takes any back. Only the boot hart calls it. Running out ends the boot. */
#ifndef RUNTIME_INIT_DRAM_H
#define RUNTIME_INIT_DRAM_H

#include <stddef.h>
#include <stdint.h>

void ant__dram_init(void);

/* The lowest free block of that size, not zeroed. `alignment` is a power of two. */
void *ant__dram_take(uint64_t size, size_t alignment);

/* The bytes, free or not, in the longest usable run of RAM that has no reservation in it. */
size_t ant__dram_longest_run(void);

/* Makes the DRAM heap of all that is still free. Call it last. */
struct heap *ant__dram_make_heap(void);

#endif
