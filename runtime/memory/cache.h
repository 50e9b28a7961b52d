/* Per-hart caches of the DRAM heap, for malloc().
 *
 * A hart keeps the small blocks that it frees in bins, one for each size. Behind the bins is its
 * arena (arena.h). A block always goes back to the hart that made it, so blocks of different harts
 * never come to share a cache line. Any hart may empty another's cache, without its help.
 *
 * A block's tag is the address of its cache's `state` while the program has it, and 0 while a cache
 * does. */
#ifndef RUNTIME_MEMORY_CACHE_H
#define RUNTIME_MEMORY_CACHE_H

#include "runtime/memory/arena.h"

enum {
    MAX_BINNED = 1024, /* bytes */
    BINS = MAX_BINNED / sizeof(struct block) + 2,
    CACHE_BUSY = 1,
};

struct cached_block {
    hal_word_t next;
};

struct cache {
    _Alignas(ANT_HEAP_ALIGNMENT) struct ant__spinlock lock;
    /* The room that is left in the bins, plus CACHE_BUSY while the owner uses them without the
     * lock. It may do that unless this is negative, as it is while somebody holds the lock. */
    _Alignas(TLSF_FOREIGN) hal_word_t state;
    hal_word_t bins[BINS]; /* by the blocks' units */
    struct arena arena;
    /* A stack of the blocks that other harts have freed. */
    _Alignas(struct cache_line) hal_word_t returned;
    hal_word_t returned_units;
};

/* The `state` of this hart's cache, once the thread has used it. */
extern __thread hal_word_t *ant__own_cache __attribute__((tls_model("local-exec")));

static inline struct cache *ant__cache_of(hal_word_t *state) {
    return (struct cache *)((char *)state - offsetof(struct cache, state));
}

/* What a block takes of the room. The bins' index is scaled alike, which saves an instruction. */
static inline hal_word_t ant__room_for(size_t units) {
    return units * sizeof(hal_word_t);
}

static inline void ant__bin_push(struct cache *cache, struct cached_block *block, size_t units) {
    struct block *header = ant__header(block);
    hal_event_store(HAL_EVENT_FREE, header + 1, &header->tag, 0);
    block->next = cache->bins[units];
    cache->bins[units] = (hal_word_t)block;
}

static inline void *ant__bin_pop(struct cache *cache, size_t units) {
    struct cached_block *block = (struct cached_block *)cache->bins[units];
    if (unlikely(!block))
        return NULL;
    cache->bins[units] = block->next;
    struct block *header = ant__header(block);
    header->tag = (hal_word_t)&cache->state;
    hal_event_store32(HAL_EVENT_ALLOCATE, header + 1, &header->units, units);
    return block;
}

/* The fast paths. Where they return NULL or false, call ant__cache_alloc() or ant_free(). */
static inline void *ant__cache_try_alloc(size_t size) {
    hal_word_t *state = ANT__HAS_CACHES ? ant__own_cache : NULL;
    if (unlikely(!state || size > MAX_BINNED))
        return NULL;
    size_t units = (size + 2 * sizeof(struct block) - 1) / sizeof(struct block);
    void *block;
    if (likely((intptr_t)hal_fetch_add(state, CACHE_BUSY) >= 0 &&
               (block = ant__bin_pop(ant__cache_of(state), units)))) {
        hal_fetch_add(state, ant__room_for(units) - CACHE_BUSY);
        return block;
    }
    hal_fetch_add(state, -(hal_word_t)CACHE_BUSY);
    return NULL;
}

static inline bool ant__cache_try_free(void *block) {
    hal_word_t *state = ANT__HAS_CACHES ? ant__own_cache : NULL;
    if (unlikely(!state || !block))
        return false;
    const struct block *header = ant__header(block);
    if (likely((intptr_t)hal_fetch_add(state, CACHE_BUSY) >= 0 &&
               header->tag == (hal_word_t)state && header->units < BINS)) {
        size_t units = header->units;
        ant__bin_push(ant__cache_of(state), block, units);
        hal_fetch_add(state, -ant__room_for(units) - CACHE_BUSY);
        return true;
    }
    hal_fetch_add(state, -(hal_word_t)CACHE_BUSY);
    return false;
}

/* At boot: takes the room for every hart's cache out of the DRAM heap, for good. */
void ant__caches_init(void);

/* Returns NULL if memory is short. The DRAM heap itself may still have room. */
void *ant__cache_alloc(size_t size, size_t alignment);
/* For a block whose tag was seen to be `tag`, which is TLSF_FOREIGN. */
void ant__cache_free(void *block, hal_word_t tag);

/* Empties every hart's bins. Returns the bytes that the arenas still hold and nobody uses. */
size_t ant__caches_trim(void);
/* Gives every unused byte back to the DRAM heap. No cache takes any until the second call. */
void ant__caches_suspend(void);
void ant__caches_resume(void);

#endif
