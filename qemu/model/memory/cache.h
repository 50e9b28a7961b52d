/* The tags of a set-associative cache that replaces the least recently used line.
 *
 * A line is an address divided by the line size. A set keeps its ways in order of use, the newest
 * first. A way that lost its line to another cache keeps the number until it is reused, which shows
 * a coherence miss. */
#ifndef MODEL_MEMORY_CACHE_H
#define MODEL_MEMORY_CACHE_H

#include "sim/util.h"

#include <stdbool.h>

/* A tag is its line, shifted left to make room for these. */
enum {
    TAG_VALID = 1,
    TAG_DIRTY = 2,
    TAG_PENDING =
        4, /* it was still on its way when last seen, or was prefetched and not yet used */
    TAG_SHIFT = 3,
};

struct cache {
    uint64_t *tags;
    uint32_t set_mask, ways;
};

static inline struct cache cache_of(uint32_t size, uint32_t line_size, uint32_t ways) {
    return (struct cache){alloc_zeroed(size / line_size, sizeof(uint64_t)),
                          size / line_size / ways - 1, ways};
}

static inline uint64_t tag_of(uint64_t line, unsigned flags) {
    return line << TAG_SHIFT | flags;
}

static inline uint64_t tag_line(uint64_t tag) {
    return tag >> TAG_SHIFT;
}

struct cache_set {
    uint64_t *tags;
    uint32_t ways;
};

/* `index` is the line, unless the cache is one slice of several. */
static inline struct cache_set cache_set(const struct cache *cache, uint64_t index) {
    return (struct cache_set){&cache->tags[(index & cache->set_mask) * cache->ways], cache->ways};
}

/* The way that has that line, valid or not; else the one to replace. */
static inline uint64_t *cache_way(struct cache_set set, uint64_t line) {
    uint64_t *way = set.tags;
    while (way < &set.tags[set.ways - 1] && tag_line(*way) != line)
        way++;
    return way;
}

static inline bool tag_holds(uint64_t tag, uint64_t line) {
    return (tag & ~(uint64_t)(TAG_DIRTY | TAG_PENDING)) == tag_of(line, TAG_VALID);
}

/* Drops `way`, and makes `tag` the newest. Returns what the way held. */
static inline uint64_t cache_promote(struct cache_set set, const uint64_t *way, uint64_t tag) {
    for (uint64_t *each = set.tags; each <= way; each++) {
        uint64_t older = *each;
        *each = tag;
        tag = older;
    }
    return tag;
}

/* Makes the line's way the next to be replaced. `stolen` says that another cache wants to write. */
static inline void cache_invalidate(struct cache_set set, uint64_t line, bool stolen) {
    uint64_t *way = cache_way(set, line);
    if (!tag_holds(*way, line))
        return;
    for (; way < &set.tags[set.ways - 1]; way++)
        way[0] = way[1];
    *way = stolen ? tag_of(line, 0) : 0;
}

#endif
