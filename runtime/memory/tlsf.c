#include "runtime/memory/tlsf.h"

#define UNIT sizeof(struct block)
#define MOST_UNITS (UINT32_MAX - 1)

enum { STEP_BITS = 3, STEPS = 1 << STEP_BITS }; /* classes from one power of two to the next */
enum { FEWEST_UNITS = 2 };                      /* a header, and room for the links */

struct links {
    struct block *next, *previous;
};

static inline struct links *links(struct block *block) {
    return (struct links *)(block + 1);
}

static inline bool is_free(const struct block *block) {
    return block->tag & 1;
}

/* Base RISC-V cannot count zeros, and libgcc would look them up in DRAM. */
static inline size_t highest_bit(size_t word) {
    size_t bit = 0;
#pragma GCC unroll 5
    for (size_t step = 16; step; step /= 2)
        if (word >> bit >> step)
            bit += step;
    return bit;
}

static inline size_t lowest_bit(uint32_t word) {
    return highest_bit(word & -word);
}

static inline size_t class_of(size_t units) {
    if (units < 2 * STEPS)
        return units;
    size_t shift = highest_bit(units) - STEP_BITS;
    return shift * STEPS + (units >> shift);
}

static inline void list(struct heap *heap, struct block *block, size_t units) {
    size_t class = class_of(units);
    struct block *first = heap->lists[class];
    block->units = block[units].units_before = (uint32_t)units;
    block->tag = class * 2 + 1;
    *links(block) = (struct links){first, NULL};
    heap->lists[class] = block;
    if (first) {
        links(first)->previous = block;
    } else {
        heap->occupied[class / 32] |= 1U << class % 32;
        heap->occupied_words |= 1U << class / 32;
    }
}

static inline void unlist(struct heap *heap, struct block *block) {
    struct links around = *links(block);
    size_t class = block->tag / 2;
    if (around.next)
        links(around.next)->previous = around.previous;
    if (around.previous)
        links(around.previous)->next = around.next;
    else if (!(heap->lists[class] = around.next) &&
             !(heap->occupied[class / 32] &= ~(1U << class % 32)))
        heap->occupied_words &= ~(1U << class / 32);
}

/* The first block of the request's own class, if it is large enough; any of a higher class is. */
static inline struct block *find(const struct heap *heap, size_t units) {
    size_t class = class_of(units);
    struct block *block = heap->lists[class];
    if (block && block->units >= units)
        return block;

    size_t word = class / 32;
    uint32_t higher = heap->occupied[word] & ~1U << class % 32;
    if (!higher) {
        uint32_t words = heap->occupied_words & ~1U << word;
        if (!words)
            return NULL;
        while (!(words >> ++word & 1))
            continue;
        higher = heap->occupied[word];
    }
    return heap->lists[word * 32 + lowest_bit(higher)];
}

static inline void note_peak(struct heap *heap) {
    if (heap->used > heap->recent_peak)
        heap->recent_peak = heap->used;
}

/* Prefers a listed block, so that the top stays whole for a large request. */
static inline struct block *carve(struct heap *heap, size_t units) {
    struct block *block = heap->occupied_words ? find(heap, units) : NULL;
    if (block) {
        unlist(heap, block);
        if (block->units - units >= FEWEST_UNITS)
            list(heap, block + units, block->units - units);
        else
            units = block->units;
    } else if (units <= (size_t)(heap->end - heap->top)) {
        block = heap->top;
        heap->top += units;
    } else {
        return NULL;
    }
    block->units = block[units].units_before = (uint32_t)units;
    block->tag = (hal_word_t)heap;
    heap->used += units * UNIT;
    return block;
}

static inline size_t units_for(size_t size) {
    return size ? (size + 2 * UNIT - 1) / UNIT : FEWEST_UNITS;
}

void *ant__heap_take(struct heap *heap, size_t size) {
    struct block *block = size <= heap->size - UNIT ? carve(heap, units_for(size)) : NULL;
    note_peak(heap);
    return block ? block + 1 : NULL;
}

/* Makes two blocks in use out of one, and returns the upper. */
static struct block *split(struct block *block, size_t lower_units) {
    uint32_t upper_units = block->units - (uint32_t)lower_units;
    struct block *upper = block + lower_units;
    *upper = (struct block){upper_units, (uint32_t)lower_units, block->tag};
    upper[upper_units].units_before = upper_units;
    block->units = (uint32_t)lower_units;
    return upper;
}

void *ant__heap_take_aligned(struct heap *heap, size_t size, size_t alignment) {
    if (alignment <= UNIT)
        return ant__heap_take(heap, size);
    if (size > heap->size || alignment > heap->size)
        return NULL;
    size_t units = units_for(size);
    size_t padded = units + alignment / UNIT + FEWEST_UNITS;
    struct block *block = padded <= heap->size / UNIT ? carve(heap, padded) : NULL;
    if (!block)
        return NULL;

    size_t gap = (-(uintptr_t)(block + 1) & (alignment - 1)) / UNIT;
    if (gap) {
        struct block *front = block;
        block = split(front, gap < FEWEST_UNITS ? gap + alignment / UNIT : gap);
        ant__heap_give(heap, front + 1);
    }
    if (block->units - units >= FEWEST_UNITS)
        ant__heap_give(heap, split(block, units) + 1);
    note_peak(heap);
    return block + 1;
}

void ant__heap_give(struct heap *heap, void *memory) {
    struct block *block = (struct block *)memory - 1;
    size_t units = block->units;
    struct block *above = block + units;
    struct block *below = block - block->units_before; /* the first block is its own */
    bool below_is_free = is_free(below);

    heap->used -= units * UNIT;
    block->tag = 1; /* so that freeing it again is caught, even once it is merged */
    if (below_is_free) {
        unlist(heap, below);
        units += below->units;
        block = below;
    }
    if (above == heap->top) {
        heap->top = block;
        return;
    }
    if (is_free(above)) {
        unlist(heap, above);
        units += above->units;
    }
    list(heap, block, units);
}

size_t ant__heap_available(const struct heap *heap) {
    size_t units = (size_t)(heap->end - heap->top);
    if (heap->occupied_words) {
        size_t word = highest_bit(heap->occupied_words);
        size_t listed = heap->lists[word * 32 + highest_bit(heap->occupied[word])]->units;
        units = listed > units ? listed : units;
    }
    return units < FEWEST_UNITS ? 0 : (units - 1) * UNIT;
}

struct heap *ant__heap_create(void *memory, size_t size) {
    size_t units = size / UNIT < MOST_UNITS ? size / UNIT : MOST_UNITS;
    size_t state = sizeof(struct heap) + (class_of(units) + 1) * sizeof(struct block *);
    struct heap *heap = __builtin_memset(memory, 0, state);

    heap->top = (struct block *)memory + (state + UNIT - 1) / UNIT;
    heap->top->units_before = 0;
    heap->end = (struct block *)memory + units - 1; /* even an empty top has a header */
    heap->size = (size_t)(heap->end - heap->top) * UNIT;
    return heap;
}
