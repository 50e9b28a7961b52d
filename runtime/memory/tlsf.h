/* A heap with two-level segregated fit (Masmano, Ripoll, Crespo and Real, 2004): free blocks are
 * listed by size class, and a bitmap finds a list that is not empty. It takes no lock itself. */
#ifndef RUNTIME_MEMORY_TLSF_H
#define RUNTIME_MEMORY_TLSF_H

#include <antler/heap.h>
#include <antler/lock.h>

#define TLSF_CLASSES 256

struct heap {
    ant_lock_t lock;
    struct block *top, *end; /* the free space above all blocks, which is on no list */
    size_t size, used;
    size_t recent_peak, earlier_peak; /* since and before the last timed region began */
    uint32_t occupied[TLSF_CLASSES / 32];
    uint32_t occupied_words;
    struct block *lists[];
};

/* Makes a heap of `size` bytes at `memory`, its own state included. Up to 64 GiB are used. */
struct heap *ant__heap_create(void *memory, size_t size);

void *ant__heap_take(struct heap *heap, size_t size);
void *ant__heap_take_aligned(struct heap *heap, size_t size, size_t alignment);
void ant__heap_give(struct heap *heap, void *memory);
size_t ant__heap_available(const struct heap *heap);

/* A block's header. Sizes are in units of the header's own size, and include it.
 * qemu/model/analyses/isolate.c reads headers too. */
struct block {
    _Alignas(ANT_HEAP_ALIGNMENT) uint32_t units;
    uint32_t units_before; /* of its neighbour below; 0 for the first */
    hal_word_t tag;        /* in use: its heap. Free: its class * 2 + 1 */
};

/* The heap that gave out `memory`, or NULL if it is free. */
static inline struct heap *ant__heap_of(const void *memory) {
    hal_word_t tag = ((const struct block *)memory)[-1].tag;
    return tag & 1 ? NULL : (struct heap *)tag;
}

static inline size_t ant__block_size(const void *memory) {
    return (((const struct block *)memory)[-1].units - 1) * sizeof(struct block);
}

#endif
