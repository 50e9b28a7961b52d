#include "check/shadow.h"

#include "sim/util.h"

#include <stdlib.h>
#include <string.h>

enum { GRANULES = SHADOW_PAGE / HAL_EVENT_GRANULE };

struct shadow shadow;

void shadow_start(uint64_t ram_start, uint64_t ram_end) {
    shadow.start = ram_start / SHADOW_PAGE * SHADOW_PAGE;
    shadow.size = ram_end - shadow.start;
    shadow.pages = calloc(divide_up(shadow.size, SHADOW_PAGE), sizeof *shadow.pages);
    if (!shadow.pages)
        die("CHECK has run out of the host's memory");
}

struct shadow_word *shadow_make(uint64_t address) {
    struct shadow_page *page = shadow_page(address);
    if (page)
        page->words = alloc_zeroed(SHADOW_PAGE / SHADOW_WORD, sizeof *page->words);
    return shadow_find(address);
}

static uint64_t end_in_page(uint64_t start, uint64_t end) {
    return min_u64(end, (start | (SHADOW_PAGE - 1)) + 1);
}

void shadow_forget(uint64_t start, uint64_t end) {
    for (; start < end; start = end_in_page(start, end)) {
        struct shadow_word *first = shadow_find(start);
        uint64_t count = divide_up(end_in_page(start, end), SHADOW_WORD) - start / SHADOW_WORD;
        if (first)
            memset(first, 0, count * sizeof *first);
    }
}

void shadow_set_block(uint64_t start, uint64_t end, uint32_t block) {
    for (struct shadow_page *page; start < end && (page = shadow_page(start));
         start = end_in_page(start, end)) {
        uint64_t size = end_in_page(start, end) - start;
        if (size == SHADOW_PAGE)
            page->block = block;
        if (!page->blocks && page->block == block)
            continue;
        if (!page->blocks) {
            page->blocks = alloc_zeroed(GRANULES, sizeof *page->blocks);
            for (size_t i = 0; i < GRANULES; i++)
                page->blocks[i] = page->block;
        }
        for (uint64_t at = 0; at < size; at += HAL_EVENT_GRANULE)
            page->blocks[(start + at) % SHADOW_PAGE / HAL_EVENT_GRANULE] = block;
    }
}
