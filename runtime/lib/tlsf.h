/* A heap with two-level segregated fit (Masmano, Ripoll, Crespo and Real, 2004): free blocks are
 * listed by size class, and a bitmap finds a list that is not empty. It takes no lock itself. */
#ifndef RUNTIME_LIB_TLSF_H
#define RUNTIME_LIB_TLSF_H

#include <antler/heap.h>
#include <antler/private/wait_queue.h>

#define TLSF_CLASSES 256
#define TLSF_MIN_UNITS 2 /* a header, and room for a free block's links */
#define TLSF_FOREIGN 8   /* set in the tag of a block in use that must not go straight to a heap */

struct heap {
    struct ant__spinlock lock;
    struct block *top, *end; /* the free space above all blocks, which is on no list */
    size_t size, used;
    size_t recent_peak, earlier_peak; /* since and before the last timed region began */
    uint32_t occupied[TLSF_CLASSES / 32];
    uint32_t occupied_words;
    struct block *lists[];
};

/* Makes a heap of `size` bytes at `memory`, its own state included, which ant__heap_add() may
 * extend to `total` bytes. Up to 64 GiB are used. */
struct heap *ant__heap_create_for(void *memory, size_t size, size_t total);
void ant__heap_add(struct heap *heap, void *memory, size_t size);
/* Takes back what was added at `memory`, unless some of it is in use. */
bool ant__heap_remove(struct heap *heap, void *memory);
size_t ant__heap_state_size(size_t total);

static inline struct heap *ant__heap_create(void *memory, size_t size) {
    return ant__heap_create_for(memory, size, size);
}

void *ant__heap_take(struct heap *heap, size_t size);
void *ant__heap_take_aligned(struct heap *heap, size_t size, size_t alignment);
void ant__heap_give(struct heap *heap, void *memory);
size_t ant__heap_available(const struct heap *heap);

/* A block's header. Sizes are in units of the header's own size, and include it. */
struct block {
    _Alignas(ANT_HEAP_ALIGNMENT) uint32_t units;
    uint32_t units_before; /* of its neighbour below; 0 for the first */
    hal_word_t tag;        /* in use: its heap. Free: its class * 2 + 1 */
};

static inline struct block *ant__header(void *memory) {
    return (struct block *)memory - 1;
}

static inline size_t ant__units_for(size_t size) {
    return size ? (size + 2 * sizeof(struct block) - 1) / sizeof(struct block) : TLSF_MIN_UNITS;
}

static inline bool ant__block_is_free(const struct block *block) {
    return block->tag & 1;
}

/* Whether it covers all that one ant__heap_add() added. */
static inline bool ant__block_is_alone(const struct block *block) {
    return !block->units_before && block[block->units].units == 1;
}

/* Makes two blocks in use out of one, and returns the upper. */
void *ant__block_split(void *memory, size_t lower_units);

/* The heap that gave out `memory`, or NULL if it is free or foreign. Another hart may be making a
 * foreign block the heap's own, so a second call has to read the tag again. */
static inline struct heap *ant__heap_of(const void *memory) {
    hal_word_t tag = hal_load(&((const struct block *)memory)[-1].tag);
    return tag & (1 | TLSF_FOREIGN) ? NULL : (struct heap *)tag;
}

static inline size_t ant__block_size(const void *memory) {
    return (((const struct block *)memory)[-1].units - 1) * sizeof(struct block);
}

#endif
