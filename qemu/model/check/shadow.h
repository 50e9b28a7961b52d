/* What the checker remembers of RAM: the latest accesses to each 8 bytes, and the heap block that
 * each 16 belong to. A page gets either only when it is first needed. */
#ifndef MODEL_CHECK_SHADOW_H
#define MODEL_CHECK_SHADOW_H

#include "hal/events.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { SHADOW_PAGE = 4096, SHADOW_WORD = 8, CELLS = 4, SLOT_BITS = 11 };

/* Two accesses conflict if either is CELL_WRITE. A relaxed atomic load looks like any other. */
enum cell_kind { CELL_READ, CELL_ATOMIC, CELL_WRITE };

struct cell {
    int32_t epoch;
    uint32_t context;
    uint32_t bytes : SHADOW_WORD; /* a bit for each; 0 if the cell is empty */
    uint32_t slot : SLOT_BITS, hart : 9, kind : 2, is_bound : 1, is_dma : 1;
};

struct shadow_word {
    struct cell cells[CELLS];
    struct cell published; /* the last write, if it was atomic; or else its epoch is 0 */
    uint32_t lock;         /* the number of a lock that starts here */
};

struct shadow_page {
    struct shadow_word *words;
    uint32_t *blocks; /* by granule; or NULL if all have `block` */
    uint32_t block;
};

extern struct shadow {
    struct shadow_page *pages;
    uint64_t start, size;
} shadow;

void shadow_start(uint64_t ram_start, uint64_t ram_end);

/* NULL outside RAM. */
static inline struct shadow_page *shadow_page(uint64_t address) {
    uint64_t offset = address - shadow.start;
    return offset < shadow.size ? &shadow.pages[offset / SHADOW_PAGE] : NULL;
}

/* NULL if its page has none. */
static inline struct shadow_word *shadow_find(uint64_t address) {
    struct shadow_page *page = shadow_page(address);
    return page && page->words ? &page->words[address % SHADOW_PAGE / SHADOW_WORD] : NULL;
}

struct shadow_word *shadow_make(uint64_t address);

/* NULL only outside RAM. */
static inline struct shadow_word *shadow_word(uint64_t address) {
    struct shadow_word *word = shadow_find(address);
    return word ? word : shadow_make(address);
}

/* Forgets all of the words that the range touches, but for their blocks. */
void shadow_forget(uint64_t start, uint64_t end);

static inline uint32_t shadow_block(uint64_t address) {
    const struct shadow_page *page = shadow_page(address);
    if (!page)
        return 0;
    return page->blocks ? page->blocks[address % SHADOW_PAGE / HAL_EVENT_GRANULE] : page->block;
}

void shadow_set_block(uint64_t start, uint64_t end, uint32_t block);

#endif
