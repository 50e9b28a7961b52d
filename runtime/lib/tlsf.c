#include "runtime/lib/tlsf.h"

#define UNIT sizeof(struct block)
#define MAX_UNITS (UINT32_MAX - 1)

enum { STEP_BITS = 3, STEPS = 1 << STEP_BITS }; /* classes from one power of two to the next */

struct links {
    struct block *next, *previous;
};

static inline struct links *links(struct block *block) {
    return (struct links *)(block + 1);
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

static inline void insert_free(struct heap *heap, struct block *block, size_t units) {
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

static inline void remove_free(struct heap *heap, struct block *block) {
    struct links neighbours = *links(block);
    size_t class = block->tag / 2;
    if (neighbours.next)
        links(neighbours.next)->previous = neighbours.previous;
    if (neighbours.previous)
        links(neighbours.previous)->next = neighbours.next;
    else if (!(heap->lists[class] = neighbours.next) &&
             !(heap->occupied[class / 32] &= ~(1U << class % 32)))
        heap->occupied_words &= ~(1U << class / 32);
}

/* Returns the first block of the request's own class if that is large enough, or else the first of
 * the next class that has any. */
static inline struct block *find_free(const struct heap *heap, size_t units) {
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

static inline void update_peak(struct heap *heap) {
    if (heap->used > heap->recent_peak)
        heap->recent_peak = heap->used;
}

/* For a block that is in use. */
static inline void set_size(struct block *block, size_t units) {
    _Static_assert(UNIT == HAL_EVENT_GRANULE, "the event gives the size in those");
    hal_event_store32(HAL_EVENT_ALLOCATE, block + 1, &block->units, units);
}

static inline struct block *mark_used(struct heap *heap, struct block *block, size_t units) {
    set_size(block, units);
    block[units].units_before = (uint32_t)units;
    block->tag = (hal_word_t)heap;
    heap->used += units * UNIT;
    return block;
}

/* Prefers a block from the free lists, so that the top stays whole for a large request. */
static inline struct block *allocate_block(struct heap *heap, size_t units) {
    struct block *block = heap->occupied_words ? find_free(heap, units) : NULL;
    if (block) {
        remove_free(heap, block);
        if (block->units - units < TLSF_MIN_UNITS)
            return mark_used(heap, block, block->units);
        insert_free(heap, block + units, block->units - units);
    } else if (units <= (size_t)(heap->end - heap->top)) {
        block = heap->top;
        heap->top += units;
    } else {
        return NULL;
    }
    return mark_used(heap, block, units);
}

void *ant__heap_take(struct heap *heap, size_t size) {
    struct block *block =
        size <= heap->size - UNIT ? allocate_block(heap, ant__units_for(size)) : NULL;
    update_peak(heap);
    return block ? block + 1 : NULL;
}

void *ant__block_split(void *memory, size_t lower_units) {
    struct block *block = ant__header(memory);
    uint32_t upper_units = block->units - (uint32_t)lower_units;
    struct block *upper = block + lower_units;
    set_size(upper, upper_units);
    upper->units_before = (uint32_t)lower_units;
    upper->tag = block->tag;
    upper[upper_units].units_before = upper_units;
    set_size(block, lower_units);
    return upper + 1;
}

void *ant__heap_take_aligned(struct heap *heap, size_t size, size_t alignment) {
    if (alignment <= UNIT)
        return ant__heap_take(heap, size);
    if (size > heap->size || alignment > heap->size)
        return NULL;
    size_t units = ant__units_for(size);
    size_t padded = units + alignment / UNIT + TLSF_MIN_UNITS;
    struct block *block = padded <= heap->size / UNIT ? allocate_block(heap, padded) : NULL;
    if (!block)
        return NULL;

    size_t gap = (-(uintptr_t)(block + 1) & (alignment - 1)) / UNIT;
    if (gap) {
        struct block *front = block;
        block = ant__header(
            ant__block_split(front + 1, gap < TLSF_MIN_UNITS ? gap + alignment / UNIT : gap));
        ant__heap_give(heap, front + 1);
    }
    if (block->units - units >= TLSF_MIN_UNITS)
        ant__heap_give(heap, ant__block_split(block + 1, units));
    update_peak(heap);
    return block + 1;
}

void ant__heap_give(struct heap *heap, void *memory) {
    struct block *block = (struct block *)memory - 1;
    size_t units = block->units;
    struct block *above = block + units;
    struct block *below = block - block->units_before; /* for the first block, itself */
    bool below_is_free = ant__block_is_free(below);

    heap->used -= units * UNIT;
    /* So that freeing it again is caught, even once it is merged. */
    hal_event_store(HAL_EVENT_FREE, block + 1, &block->tag, 1);
    if (below_is_free) {
        remove_free(heap, below);
        units += below->units;
        block = below;
    }
    if (above == heap->top) {
        heap->top = block;
        return;
    }
    if (ant__block_is_free(above)) {
        remove_free(heap, above);
        units += above->units;
    }
    insert_free(heap, block, units);
}

size_t ant__heap_available(const struct heap *heap) {
    size_t units = (size_t)(heap->end - heap->top);
    if (heap->occupied_words) {
        size_t word = highest_bit(heap->occupied_words);
        size_t listed = heap->lists[word * 32 + highest_bit(heap->occupied[word])]->units;
        units = listed > units ? listed : units;
    }
    return units < TLSF_MIN_UNITS ? 0 : (units - 1) * UNIT;
}

static size_t units_in(size_t size, size_t max) {
    return size / UNIT < max ? size / UNIT : max;
}

/* The memory becomes one free block, and a last header that is in use, so no merge goes past it. */
void ant__heap_add(struct heap *heap, void *memory, size_t size) {
    struct block *block = memory;
    size_t units = units_in(size, MAX_UNITS - heap->size / UNIT);
    if (units <= TLSF_MIN_UNITS)
        return;
    block->units_before = 0;
    block[--units] = (struct block){.units = 1, .tag = (hal_word_t)heap};
    insert_free(heap, block, units);
    heap->size += units * UNIT;
}

bool ant__heap_remove(struct heap *heap, void *memory) {
    struct block *block = memory;
    if (!ant__block_is_free(block) || !ant__block_is_alone(block))
        return false;
    remove_free(heap, block);
    heap->size -= block->units * UNIT;
    return true;
}

static inline __attribute__((always_inline)) size_t state_size(size_t total) {
    size_t classes = class_of(units_in(total, MAX_UNITS)) + 1;
    return sizeof(struct heap) + classes * sizeof(struct block *);
}

size_t ant__heap_state_size(size_t total) {
    return (state_size(total) + UNIT - 1) / UNIT * UNIT;
}

struct heap *ant__heap_create_for(void *memory, size_t size, size_t total) {
    size_t units = units_in(size, MAX_UNITS);
    size_t state = state_size(total);
    struct heap *heap = __builtin_memset(memory, 0, state);

    heap->top = (struct block *)memory + (state + UNIT - 1) / UNIT;
    heap->top->units_before = 0;
    heap->end = (struct block *)memory + units - 1; /* even an empty top has a header */
    heap->size = (size_t)(heap->end - heap->top) * UNIT;
    return heap;
}
