/* The three levels of heap, each behind its lock. */
#include "runtime/memory/heap.h"

#include "runtime/kernel/spinlock.h"
#include "runtime/kernel/variables.h"
#include "runtime/memory/cache.h"

struct heap *ant__dram_heap;
ANT_PER_CLUSTER struct heap *ant__cluster_heap;
ANT_PER_HART struct heap *ant__hart_heap;

/* A hart's last request that found no room. */
static ANT_PER_HART struct {
    const struct heap *heap;
    size_t size;
} refused;

static inline struct heap *heap_at(ant_level_t level) {
    if (level == ANT_CLUSTER)
        return *ant__per_cluster(ant__cluster_heap, ant__self());
    if (level == ANT_HART)
        return *ant__per_hart(ant__hart_heap, ant__self());
    if (level != ANT_DRAM)
        ant_panic("there is no memory level %d", (int)level);
    return ant__dram_heap;
}

/* A bad pointer is often a NULL from a heap that nobody checked. */
static void print_refusal(void) {
    const struct heap *heap = ant__per_hart(refused, ant__self())->heap;
    ant__console_print("    earlier, its request for %zu bytes found ",
                       ant__per_hart(refused, ant__self())->size);
    if (heap == ant__dram_heap)
        ant__console_print("DRAM exhausted: raise RAM\n");
    else if (heap == heap_at(ANT_HART))
        ant__console_print("the hart's heap of %zu exhausted: use the cluster's\n", heap->size);
    else
        ant__console_print("the scratch heap of %zu exhausted: raise SCRATCH\n", heap->size);
}

static __attribute__((cold)) void note_refusal(const struct heap *heap, size_t size) {
    *ant__per_hart(refused, ant__self()) = (__typeof__(refused)){heap, size};
    ant__self()->print_hint = print_refusal;
}

/* Under the DRAM heap's lock, which it lets go meanwhile. */
static __attribute__((cold)) void *take_from_caches(size_t size, size_t alignment) {
    struct heap *heap = ant__dram_heap;
    if (size > heap->size)
        return NULL;
    ant__spin_unlock(&heap->lock);
    ant__caches_suspend();
    ant__spin_lock(&heap->lock);
    ant__caches_resume();
    return ant__heap_take_aligned(heap, size, alignment);
}

/* Under the heap's lock: the neighbour above may be in another hart's hands. */
static inline void *hand_out(struct heap *heap, void *block, size_t size, size_t alignment) {
    if (ANT__HAS_CACHES && unlikely(!block) && heap == ant__dram_heap)
        block = take_from_caches(size, alignment);
    if (block) {
        hal_memory_forbid((struct block *)block - 1,
                          ant__block_size(block) + 2 * sizeof(struct block));
        hal_memory_allow(block, size);
    } else {
        note_refusal(heap, size);
    }
    return block;
}

static inline void *allocate(struct heap *heap, size_t size) {
    ant__spin_lock(&heap->lock);
    void *block = hand_out(heap, ant__heap_take(heap, size), size, 1);
    ant__spin_unlock(&heap->lock);
    return block;
}

void *ant__alloc_near(const struct hart *hart, size_t size) {
    void *block = NULL;
    if (hart) {
        struct heap *heap = *ant__per_cluster(ant__cluster_heap, hart);
        ant__spin_lock(&heap->lock);
        if (size < heap->size / 2 && heap->used < heap->size / 2 - size)
            block = hand_out(heap, ant__heap_take(heap, size), size, 1);
        ant__spin_unlock(&heap->lock);
    }
    return block ? block : ant_alloc(ANT_DRAM, size);
}

void *ant_alloc(ant_level_t level, size_t size) {
    return allocate(heap_at(level), size);
}

void *ant_alloc_in(unsigned cluster, size_t size) {
    return allocate(*ant__copy_at(ant__cluster_heap, ant__cluster_entry(cluster)->offset), size);
}

void *ant_alloc_aligned(ant_level_t level, size_t size, size_t alignment) {
    struct heap *heap = heap_at(level);
    if (!alignment || alignment & (alignment - 1))
        ant_panic("an alignment of %zu is not a power of two", alignment);
    ant__spin_lock_fair(&heap->lock); /* malloc() comes this way, and must starve no hart */
    void *block = hand_out(heap, ant__heap_take_aligned(heap, size, alignment), size, alignment);
    ant__spin_unlock(&heap->lock);
    return block;
}

static inline void free_foreign(void *block) {
    hal_word_t tag = ANT__HAS_CACHES ? hal_load(&ant__header(block)->tag) : 0;
    if (!tag || tag & 1)
        ant_panic("it frees %p, which is free already or came from no heap", block);
    if (tag & TLSF_FOREIGN)
        ant__cache_free(block, tag);
    else
        ant_free(block); /* its arena has just been dissolved */
}

void ant_free(void *block) {
    if (!block)
        return;
    struct heap *heap = ant__heap_of(block);
    if (unlikely(!heap)) {
        free_foreign(block);
        return;
    }
    ant__spin_lock(&heap->lock);
    hal_memory_forbid(block, ant__block_size(block));
    ant__heap_give(heap, block);
    ant__spin_unlock(&heap->lock);
}

static size_t larger(size_t a, size_t b) {
    return a > b ? a : b;
}

ant_heap_info_t ant__heap_info(struct heap *heap) {
    ant__spin_lock(&heap->lock);
    ant_heap_info_t info = {
        .size = heap->size,
        .used = heap->used,
        .peak = larger(heap->earlier_peak, heap->recent_peak),
        .available = ant__heap_available(heap),
    };
    ant__spin_unlock(&heap->lock);
    return info;
}

ant_heap_info_t ant_heap_info(ant_level_t level) {
    size_t cached = ANT__HAS_CACHES && level == ANT_DRAM ? ant__caches_trim() : 0;
    ant_heap_info_t info = ant__heap_info(heap_at(level));
    info.used = larger(info.used, cached) - cached; /* other harts may have freed much since */
    return info;
}

size_t ant__scratch_peak(void) {
    size_t peak = 0;
    for (unsigned i = 0; i < ant__all_clusters(); i++) {
        struct heap *heap = *ant__in_cluster(ant__cluster_heap, i);
        ant__spin_lock(&heap->lock);
        peak = larger(peak, ant__chip.scratch_size - heap->size + heap->recent_peak);
        ant__spin_unlock(&heap->lock);
    }
    return peak;
}

void ant__reset_scratch_peak(void) {
    for (unsigned i = 0; i < ant__all_clusters(); i++) {
        struct heap *heap = *ant__in_cluster(ant__cluster_heap, i);
        ant__spin_lock(&heap->lock);
        heap->earlier_peak = larger(heap->earlier_peak, heap->recent_peak);
        heap->recent_peak = heap->used;
        ant__spin_unlock(&heap->lock);
    }
}
