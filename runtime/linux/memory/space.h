/* The parts of the address space: physical pages, the page table and the mappings.
 *
 * A mapping says what a range of addresses may hold. A page gets memory when it is first touched.
 * One lock guards all three; only linux_entry() may be used without it. */
#ifndef RUNTIME_LINUX_MEMORY_SPACE_H
#define RUNTIME_LINUX_MEMORY_SPACE_H

#include <sys/tree.h>

#include "runtime/kernel/spinlock.h"
#include "runtime/linux/memory/memory.h"

extern struct ant__spinlock linux_space_lock;

/* ---- pages.c. Running out ends the run ---- */

struct pages {
    char *start;
    size_t count;
    bool are_zero;
};

/* One page that was given back, or else up to `wanted` that have never been used. */
struct pages linux_pages_take(size_t wanted);
void linux_page_give(const void *page);

/* A page of zeros that the program has never had, so that no stale translation can reach it. */
void *linux_page_for_table(void);

/* ---- page_table.c ---- */

enum {
    PTE_VALID = 1,
    PTE_READ = 2,
    PTE_WRITE = 4,
    PTE_EXECUTE = 8,
    PTE_USER = 0x10,
    PTE_ACCESSED = 0x40,
    PTE_DIRTY = 0x80,
    PTE_PRESENT = 0x100, /* ours: the entry owns a page, even if PROT_NONE keeps it invalid */
    PTE_FLAGS = 0x3ff,
};

static inline char *linux_page_of(hal_word_t entry) {
    return (char *)(entry >> 10 << 12);
}

static inline hal_word_t linux_entry_for(const void *page) {
    return (uintptr_t)page >> 12 << 10;
}

/* A LINUX_PROT_ bit is the entry's bit for the same access, shifted. */
static inline bool linux_entry_allows(hal_word_t entry, unsigned access) {
    return entry & access << 1;
}

/* Without `create`, it is NULL if no table holds it. */
hal_word_t *linux_entry(uint64_t address, bool create);

/* Moves *address on to the next page below `end` that is present, and returns its entry, or NULL.
 */
hal_word_t *linux_next_present(uint64_t *address, uint64_t end);

/* ---- mappings.c ---- */

struct mapped_file {
    int64_t handle;
    size_t mappings;
    bool is_shared, may_write;
};

struct mapping {
    RB_ENTRY(mapping) link;
    uint64_t start, end;
    unsigned protection;
    struct mapped_file *file; /* or NULL */
    uint64_t file_origin;     /* the address of the file's first byte, modulo 2^64 */
};

/* The first that ends above the address, or NULL. */
struct mapping *linux_mapping_from(uint64_t address);
struct mapping *linux_mapping_after(struct mapping *mapping);

/* Whether no address of the range is mapped, and whether every one is. */
bool linux_is_free(uint64_t start, uint64_t end);
bool linux_is_mapped(uint64_t start, uint64_t end);

/* The highest free range of that size below `top`, or 0. */
uint64_t linux_find_room(uint64_t size, uint64_t top);

/* Whether a call may go on that splits a few mappings, or adds one. */
bool linux_may_add_mappings(void);

/* Adds a copy, in a free range. */
void linux_mapping_add(struct mapping mapping);
void linux_mapping_remove(struct mapping *mapping);

/* Splits the mappings that cross either end. The other joins those in and next to the range. */
void linux_mappings_split(uint64_t start, uint64_t end);
void linux_mappings_merge(uint64_t start, uint64_t end);

#define each_mapping(mapping, first, last)                                                         \
    for (struct mapping * (mapping) = linux_mapping_from(first);                                   \
         (mapping) && (mapping)->start < (last); (mapping) = linux_mapping_after(mapping))

/* ---- fault.c ---- */

/* An entry's flags for a page of that mapping. */
hal_word_t linux_entry_flags(const struct mapping *mapping, bool is_dirty);

#endif
