/* Virtual memory, for a program in user mode. QEMU reports virtual addresses, and caches hold
 * physical ones. Translation itself takes no cycles: the chip has no TLB to miss. */
#ifndef MODEL_MEMORY_PAGING_H
#define MODEL_MEMORY_PAGING_H

#include "sim/model.h"

enum { PAGE_BITS = 12, LEVEL_BITS = 9, PTE_FLAG_BITS = 10 };

/* The last-level tables that have been walked to. */
extern const uint64_t *paging_leaves[1 << 2 * LEVEL_BITS] __attribute__((visibility("hidden")));

void paging_start(uint64_t root);
const uint64_t *paging_walk(uint64_t address);

/* Whether the code there runs in user mode. */
bool paging_is_user(uint64_t pc);

/* It holds NULL until then. */
static inline const uint64_t **paging_leaf_of(uint64_t address) {
    return &paging_leaves[(address >> (PAGE_BITS + LEVEL_BITS)) % (1 << 2 * LEVEL_BITS)];
}

static inline uint64_t paging_look_up(const uint64_t *leaf, uint64_t address) {
    uint64_t entry = leaf[(address >> PAGE_BITS) % (1 << LEVEL_BITS)];
    return entry >> PTE_FLAG_BITS << PAGE_BITS | address % (1 << PAGE_BITS);
}

/* For an address that the hart has just used. */
static inline uint64_t paging_translate(uint64_t address) {
    const uint64_t *leaf = *paging_leaf_of(address);
    return paging_look_up(leaf ? leaf : paging_walk(address), address);
}

#endif
