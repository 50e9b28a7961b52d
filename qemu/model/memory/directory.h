/* A directory: which caches of one level hold each line of RAM. It is exact, and never full. */
#ifndef MODEL_MEMORY_DIRECTORY_H
#define MODEL_MEMORY_DIRECTORY_H

#include "sim/model.h"

enum { DIRECTORY_MAX_WORDS = MODEL_MAX_HARTS / 64 };

struct directory_entry {
    uint64_t free_at; /* when the line's last transaction ends */
    uint32_t lead;    /* how long before that it was asked for */
    uint16_t holders; /* their numbers' exclusive or: if there is one, its number */
    uint16_t copies : 15;
    uint16_t dirty : 1; /* then there is one copy */
};

/* Only a line with several copies has bits in its bitmap, so private data takes no host memory
 * for one. The first entry is no line's, and its bitmap takes the updates of all the others. */
struct directory {
    uint64_t first_line;
    struct directory_entry *entries;
    uint64_t *bitmaps;
    unsigned words; /* of a bitmap */
};

void directory_init(struct directory *directory, unsigned caches);
/* Sets the bit of each cache that holds the line. */
void directory_holders(const struct directory *directory, uint64_t line, uint64_t *bitmap);

static inline struct directory_entry *directory_entry(const struct directory *directory,
                                                      uint64_t line) {
    return &directory->entries[line - directory->first_line];
}

/* For the host's cache. The line need not exist. GCC drops a call that only prefetches, unless it
 * is inlined first. */
static inline __attribute__((always_inline)) void
directory_prefetch(const struct directory *directory, uint64_t line) {
    uint64_t row = line - directory->first_line;
    __builtin_prefetch((void *)((uintptr_t)directory->entries + row * sizeof *directory->entries));
    __builtin_prefetch((void *)((uintptr_t)directory->bitmaps + row * directory->words * 8));
}

/* Adds or removes a holder, beside `others` whose numbers give `rest`. It has no branch, since the
 * host could not predict one. */
static inline void directory_toggle(const struct directory *directory, uint64_t line,
                                    unsigned holder, unsigned others, unsigned rest) {
    uint64_t row = (line - directory->first_line) & -(uint64_t)(others != 0);
    uint64_t *bitmap = &directory->bitmaps[row * directory->words];
    bitmap[holder / 64] ^= UINT64_C(1) << holder % 64;
    bitmap[rest / 64] ^= (uint64_t)(others == 1) << rest % 64;
}

static inline void directory_add(const struct directory *directory, uint64_t line, unsigned holder,
                                 bool dirty) {
    struct directory_entry *entry = directory_entry(directory, line);
    directory_toggle(directory, line, holder, entry->copies, entry->holders);
    entry->holders ^= holder;
    entry->copies++;
    entry->dirty = dirty;
}

static inline void directory_remove(const struct directory *directory, uint64_t line,
                                    unsigned holder) {
    struct directory_entry *entry = directory_entry(directory, line);
    entry->holders ^= holder;
    entry->copies--;
    entry->dirty = false;
    directory_toggle(directory, line, holder, entry->copies, entry->holders);
}

/* Whether any cache but `holder` has the line. */
static inline bool directory_has_others(const struct directory_entry *entry, unsigned holder) {
    return entry->copies > 1 || (entry->copies && entry->holders != holder);
}

#define each_holder(holder, bitmap, words)                                                         \
    for (unsigned holder = directory_next(bitmap, words, 0); (holder) < (words)*64;                \
         (holder) = directory_next(bitmap, words, (holder) + 1))

/* The first bit that is set from `from` on, or else `words` * 64. */
unsigned directory_next(const uint64_t *bitmap, unsigned words, unsigned from);

#endif
