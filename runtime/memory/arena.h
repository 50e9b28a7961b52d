/* An arena: a hart's own heap, which it makes of chunks of the DRAM heap. It takes no lock itself
 * but the DRAM heap's. */
#ifndef RUNTIME_MEMORY_ARENA_H
#define RUNTIME_MEMORY_ARENA_H

#include "runtime/memory/heap.h"

/* Only malloc() uses them, so not without our C library. Nor without atomic instructions, where
 * each cache's lock would be the board's one lock. Nor on a small board, which needs the room. */
#if __STDC_HOSTED__ && __GCC_ATOMIC_POINTER_LOCK_FREE == 2 && !defined(__linux__) &&               \
    (HAL_MAX_HARTS > 4 || HAL_BOARD_HAS_TREE)
#define ANT__HAS_CACHES 1
#else
#define ANT__HAS_CACHES 0
#endif

struct arena {
    struct heap *heap;
    struct chunk *chunks;
    struct chunk *spare; /* the last to become empty, which may be in use again */
    size_t reserved;     /* bytes of the DRAM heap */
};

/* Sets the chunks' size from the DRAM heap's. Returns the bytes that an arena needs for its heap's
 * state, or 0 if the DRAM heap is too small to be divided. */
size_t ant__arenas_init(void);
void ant__arena_init(struct arena *arena, void *state);

/* False for a large block, and for any if there are no arenas. */
bool ant__arena_serves(size_t size, size_t alignment);
/* For those: a block of the DRAM heap, padded so that the next is on another line; or NULL. */
void *ant__alloc_padded(size_t size, size_t alignment);
/* Adds a chunk that has room for such a block, if the DRAM heap can spare one. */
bool ant__arena_grow(struct arena *arena, size_t size, size_t alignment);
/* Of the chunks that become empty, it keeps only the last. */
void ant__arena_give(struct arena *arena, void *block);
/* Gives that one back too. */
void ant__arena_trim(struct arena *arena);
/* Makes the blocks in use the DRAM heap's own, and gives all the rest back. */
void ant__arena_dissolve(struct arena *arena);

static inline void *ant__arena_take(struct arena *arena, size_t size, size_t alignment) {
    return arena->chunks ? ant__heap_take_aligned(arena->heap, size, alignment) : NULL;
}

static inline size_t ant__arena_unused(const struct arena *arena) {
    return arena->reserved - arena->heap->used;
}

#endif
