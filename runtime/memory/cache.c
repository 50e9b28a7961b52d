/* The caches' slow paths. Each holds the cache's lock, and may take the DRAM heap's inside it. */
#include "runtime/memory/cache.h"

#include "runtime/kernel/spinlock.h"
#include "runtime/kernel/variables.h"

#if ANT__HAS_CACHES

enum {
    UNIT = sizeof(struct block),
    BIN_UNITS = (32 << 10) / UNIT,       /* in all of a hart's bins together */
    RETURNED_UNITS = (256 << 10) / UNIT, /* that may wait for their hart */
    REFILL_UNITS = 1024 / UNIT,
    LOCKED = 1 << 30, /* is taken from `state` */
};

__thread hal_word_t *ant__own_cache;
static ANT_PER_HART hal_word_t hart_cache; /* 0 until the hart first needs it */
static struct cache_line suspensions;

/* Each cache is followed by its arena's state. */
static char *caches;
static size_t stride;

void ant__caches_init(void) {
    enum { LINE = sizeof(struct cache_line) };
    size_t arena_size = ant__arenas_init();
    if (!arena_size)
        return;
    struct heap *dram = ant__dram_heap;
    stride = sizeof(struct cache) + (arena_size + LINE - 1) / LINE * LINE;
    caches = ant__heap_take(dram, hal_machine.hart_count * stride + LINE);
    caches += -(uintptr_t)caches % LINE;
    dram->size -= dram->used;
    dram->used = dram->recent_peak = 0;
}

static struct cache *cache_of_hart(const struct hart *hart) {
    return (struct cache *)hal_load_acquire(ant__per_hart(hart_cache, hart));
}

static struct cache *own_cache(void) {
    if (likely(ant__own_cache))
        return ant__cache_of(ant__own_cache);
    struct hart *self = ant__self();
    struct cache *cache = cache_of_hart(self);
    if (!cache) {
        cache = (struct cache *)(caches + self->hal.index * stride);
        *cache = (struct cache){.state = ant__room_for(BIN_UNITS)};
        ant__arena_init(&cache->arena, cache + 1);
        /* Release: the cache is set up before another hart can empty it. */
        hal_store_release(ant__per_hart(hart_cache, self), (hal_word_t)cache);
    }
    ant__own_cache = &cache->state;
    return cache;
}

/* Returns the room in the bins. The owner is at most a few instructions from leaving them. */
static intptr_t lock(struct cache *cache) {
    ant__spin_lock_fair(&cache->lock);
    hal_word_t state = hal_fetch_add(&cache->state, -(hal_word_t)LOCKED);
    while (state & CACHE_BUSY)
        state = hal_load_acquire(&cache->state) + LOCKED;
    return (intptr_t)state;
}

/* `gain` is the room that the bins have gained. */
static void unlock(struct cache *cache, hal_word_t gain) {
    hal_fetch_add(&cache->state, LOCKED + gain);
    ant__spin_unlock(&cache->lock);
}

/* This and the next two return the room that the bins gain, which may be negative. */
static hal_word_t empty_bins(struct cache *cache) {
    hal_word_t gain = 0;
    for (size_t units = 0; units < BINS; units++) {
        for (struct cached_block *block; (block = (struct cached_block *)cache->bins[units]);) {
            cache->bins[units] = block->next;
            ant__arena_give(&cache->arena, block);
            gain += ant__room_for(units);
        }
    }
    return gain;
}

static hal_word_t keep(struct cache *cache, void *block, intptr_t room) {
    size_t units = ant__header(block)->units;
    if (units >= BINS || room < (intptr_t)ant__room_for(units)) {
        ant__arena_give(&cache->arena, block);
        return 0;
    }
    ant__bin_push(cache, block, units);
    return -ant__room_for(units);
}

static hal_word_t collect_returned(struct cache *cache, intptr_t room) {
    if (!hal_load(&cache->returned))
        return 0;
    hal_word_t gain = 0;
    hal_store(&cache->returned_units, 0);
    for (hal_word_t next = hal_swap(&cache->returned, 0); next;) {
        struct cached_block *block = (struct cached_block *)next;
        while ((next = hal_load_acquire(&block->next)) == (hal_word_t)block)
            continue;
        if (ant__header(block)->tag) /* its arena was dissolved while it was on its way */
            ant_free(block);
        else
            gain += keep(cache, block, room + (intptr_t)gain);
    }
    return gain;
}

/* Pushes by a swap, which never has to try again. Until the link is stored, the block points to
 * itself. If the owner does not come for its blocks, the hart that passes the limit does. */
static void return_to(struct cache *cache, struct cached_block *block) {
    size_t units = ant__header(block)->units;
    hal_event_store(HAL_EVENT_FREE, block, &block->next, (hal_word_t)block);
    hal_store(&block->next, hal_swap(&cache->returned, (hal_word_t)block));
    hal_word_t before = hal_fetch_add(&cache->returned_units, units);
    if (before / RETURNED_UNITS != (before + units) / RETURNED_UNITS) {
        lock(cache);
        unlock(cache, collect_returned(cache, 0));
    }
}

/* Cuts several blocks from one piece of the arena. Returns the last, and bins the others. */
static void *refill(struct cache *cache, size_t units, hal_word_t *gain) {
    size_t count = REFILL_UNITS / units;
    void *block = count > 1 ? ant__arena_take(&cache->arena, (count * units - 1) * UNIT, 1) : NULL;
    while (block && --count) {
        void *rest = ant__block_split(block, units);
        ant__bin_push(cache, block, units);
        *gain -= ant__room_for(units);
        block = rest;
    }
    return block;
}

void *ant__cache_alloc(size_t size, size_t alignment) {
    if (!ant__arena_serves(size, alignment))
        return ant__alloc_padded(size, alignment);
    struct cache *cache = own_cache();
    intptr_t room = lock(cache);
    hal_word_t gain = room < 0 ? empty_bins(cache) : 0;
    gain += collect_returned(cache, room + (intptr_t)gain);

    void *block = NULL;
    if (size <= MAX_BINNED && alignment <= UNIT) {
        size_t units = ant__units_for(size);
        if ((block = ant__bin_pop(cache, units)))
            gain += ant__room_for(units);
        else if (room + (intptr_t)gain >= (intptr_t)ant__room_for(REFILL_UNITS))
            block = refill(cache, units, &gain);
    }
    if (!block)
        block = ant__arena_take(&cache->arena, size, alignment);
    if (!block && !hal_load(&suspensions.word) && ant__arena_grow(&cache->arena, size, alignment))
        block = ant__arena_take(&cache->arena, size, alignment);
    if (block)
        ant__header(block)->tag = (hal_word_t)&cache->state;
    unlock(cache, gain);
    return block;
}

/* Dissolving the arena changes the tag at any time, and the block is then the DRAM heap's. */
void ant__cache_free(void *block, hal_word_t tag) {
    struct cache *cache = ant__cache_of((hal_word_t *)tag);
    bool is_own = cache == own_cache();
    intptr_t room = is_own ? lock(cache) : 0;
    bool claimed = hal_compare_swap(&ant__header(block)->tag, tag, 0) == tag;
    if (is_own) {
        hal_word_t gain = room < 0 ? empty_bins(cache) : 0;
        unlock(cache, claimed ? gain + keep(cache, block, room + (intptr_t)gain) : gain);
    } else if (claimed) {
        return_to(cache, block);
    }
    if (!claimed)
        ant_free(block);
}

static size_t empty_caches(void (*release)(struct arena *)) {
    size_t unused = 0;
    for (unsigned hart = 0; hart < hal_machine.hart_count; hart++) {
        struct cache *cache = cache_of_hart(ant__hart(hart));
        if (!cache)
            continue;
        lock(cache);
        collect_returned(cache, 0);
        hal_word_t gain = empty_bins(cache);
        release(&cache->arena);
        unused += ant__arena_unused(&cache->arena);
        unlock(cache, gain);
    }
    return unused;
}

size_t ant__caches_trim(void) {
    return empty_caches(ant__arena_trim);
}

void ant__caches_suspend(void) {
    hal_fetch_add(&suspensions.word, 1);
    empty_caches(ant__arena_dissolve);
}

void ant__caches_resume(void) {
    hal_fetch_add(&suspensions.word, -(hal_word_t)1);
}

#endif
