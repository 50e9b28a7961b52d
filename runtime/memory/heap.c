/* The three levels of heap, each behind its lock. */
#include "runtime/memory/heap.h"

#include "runtime/core/chip.h"
#include "runtime/memory/tlsf.h"

static inline struct heap *heap_at(ant_level_t level) {
    if (level == ANT_CLUSTER)
        return ant__self()->cluster->heap;
    if (level == ANT_HART)
        return ant__self()->heap;
    if (level != ANT_DRAM)
        ant_panic("there is no memory level %d", (int)level);
    return ant__chip.dram;
}

/* Under the heap's lock: the neighbour above may be in another hart's hands. */
static inline void *lend(const struct heap *heap, void *block, size_t size) {
    if (block) {
        hal_memory_forbid((struct block *)block - 1,
                          ant__block_size(block) + 2 * sizeof(struct block));
        hal_memory_allow(block, size);
    } else {
        ant__self()->full_heap = heap;
        ant__self()->refused_size = size;
    }
    return block;
}

static inline void *allocate(struct heap *heap, size_t size) {
    ant_lock(&heap->lock);
    void *block = lend(heap, ant__heap_take(heap, size), size);
    ant_unlock(&heap->lock);
    return block;
}

void *ant__alloc_sparingly(const struct cluster *cluster, size_t size) {
    struct heap *heap = cluster->heap;
    ant_lock(&heap->lock);
    bool spare = size < heap->size / 2 && heap->used < heap->size / 2 - size;
    void *block = spare ? lend(heap, ant__heap_take(heap, size), size) : NULL;
    ant_unlock(&heap->lock);
    return block;
}

void *ant_alloc(ant_level_t level, size_t size) {
    return allocate(heap_at(level), size);
}

void *ant_alloc_in(unsigned cluster, size_t size) {
    return allocate(ant__cluster_entry(cluster)->cluster->heap, size);
}

void *ant_alloc_aligned(ant_level_t level, size_t size, size_t alignment) {
    struct heap *heap = heap_at(level);
    if (!alignment || alignment & (alignment - 1))
        ant_panic("an alignment of %zu is not a power of two", alignment);
    ant_lock(&heap->lock);
    void *block = lend(heap, ant__heap_take_aligned(heap, size, alignment), size);
    ant_unlock(&heap->lock);
    return block;
}

void ant_free(void *block) {
    if (!block)
        return;
    struct heap *heap = ant__heap_of(block);
    if (!heap)
        ant_panic("it frees %p, which is free already or came from no heap", block);
    ant_lock(&heap->lock);
    hal_memory_forbid(block, ant__block_size(block));
    ant__heap_give(heap, block);
    ant_unlock(&heap->lock);
}

static size_t larger(size_t a, size_t b) {
    return a > b ? a : b;
}

ant_heap_info_t ant_heap_info(ant_level_t level) {
    struct heap *heap = heap_at(level);
    ant_lock(&heap->lock);
    ant_heap_info_t info = {
        .size = heap->size,
        .used = heap->used,
        .peak = larger(heap->earlier_peak, heap->recent_peak),
        .available = ant__heap_available(heap),
    };
    ant_unlock(&heap->lock);
    return info;
}

size_t ant__scratch_peak(void) {
    size_t peak = 0;
    for (unsigned i = 0; i < ant__all_clusters(); i++) {
        struct cluster *cluster = ant__chip.entries[i].cluster;
        ant_lock(&cluster->heap->lock);
        peak = larger(peak, cluster->fixed_bytes + cluster->heap->recent_peak);
        ant_unlock(&cluster->heap->lock);
    }
    return peak;
}

void ant__reset_scratch_peak(void) {
    for (unsigned i = 0; i < ant__all_clusters(); i++) {
        struct heap *heap = ant__chip.entries[i].cluster->heap;
        ant_lock(&heap->lock);
        heap->earlier_peak = larger(heap->earlier_peak, heap->recent_peak);
        heap->recent_peak = heap->used;
        ant_unlock(&heap->lock);
    }
}
