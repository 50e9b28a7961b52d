#include "runtime/memory/arena.h"

#include "runtime/kernel/spinlock.h"

#if ANT__HAS_CACHES

enum {
    UNIT = sizeof(struct block),
    PADDING = sizeof(struct cache_line) - UNIT, /* with a header, it makes a line */
    /* Each chunk is as large as all earlier ones together, within these. */
    FIRST_CHUNK = 64 << 10,
    MAX_CHUNK = 1 << 20,
    /* Nor is one more than this part of a hart's share of DRAM. Below MIN_CHUNK there are none. */
    SHARE_PART = 16,
    MIN_CHUNK = 4 << 10,
    MIN_BLOCKS = 4, /* in a chunk */
};

/* A block of the DRAM heap. Padding at both ends keeps its neighbours off its lines. */
struct chunk {
    struct chunk *next, **link;
    _Alignas(UNIT) char padding[PADDING];
    struct block blocks[]; /* the last is a header alone */
};

/* 0 if there are no arenas. It has a line to itself, which stays in every hart's data cache. */
static struct cache_line max_chunk;

/* An empty heap still has one header. */
static size_t state_size(void) {
    return ant__heap_state_size(max_chunk.word) + UNIT;
}

size_t ant__arenas_init(void) {
    size_t size = ant__dram_heap->size / SHARE_PART / hal_machine.hart_count;
    if (size < MIN_CHUNK)
        return 0;
    max_chunk.word = size < MAX_CHUNK ? size : MAX_CHUNK;
    return state_size();
}

void ant__arena_init(struct arena *arena, void *state) {
    *arena = (struct arena){.heap = ant__heap_create_for(state, state_size(), max_chunk.word)};
}

bool ant__arena_serves(size_t size, size_t alignment) {
    size_t limit = max_chunk.word / MIN_BLOCKS;
    return size < limit && alignment < limit - size;
}

void *ant__alloc_padded(size_t size, size_t alignment) {
    if (!max_chunk.word || size > SIZE_MAX - PADDING)
        return NULL;
    struct heap *dram = ant__dram_heap;
    ant__spin_lock_fair(&dram->lock);
    void *block = ant__heap_take_aligned(dram, size + PADDING, alignment);
    ant__spin_unlock(&dram->lock);
    return block;
}

static size_t footprint(void *block) {
    return (size_t)ant__header(block)->units * UNIT;
}

bool ant__arena_grow(struct arena *arena, size_t size, size_t alignment) {
    size_t block_size =
        ant__units_for(alignment > UNIT ? size + alignment + 2 * UNIT : size) * UNIT;
    size_t bytes = arena->reserved > FIRST_CHUNK ? arena->reserved : FIRST_CHUNK;
    bytes = bytes > MIN_BLOCKS * block_size ? bytes : MIN_BLOCKS * block_size;
    bytes = bytes < max_chunk.word ? bytes : max_chunk.word;
    bytes -= bytes % block_size; /* so that blocks of this size leave no remnant */

    struct heap *dram = ant__dram_heap;
    ant__spin_lock_fair(&dram->lock);
    struct chunk *chunk = ant__heap_take(dram, sizeof *chunk + bytes + PADDING);
    ant__spin_unlock(&dram->lock);
    if (!chunk)
        return false;

    chunk->link = &arena->chunks;
    if ((chunk->next = arena->chunks))
        chunk->next->link = &chunk->next;
    arena->chunks = chunk;
    arena->reserved += footprint(chunk);
    ant__heap_add(arena->heap, chunk->blocks, bytes + UNIT);
    return true;
}

void ant__arena_trim(struct arena *arena) {
    struct chunk *chunk = arena->spare;
    arena->spare = NULL;
    if (!chunk || !ant__heap_remove(arena->heap, chunk->blocks))
        return;
    if ((*chunk->link = chunk->next))
        chunk->next->link = chunk->link;
    arena->reserved -= footprint(chunk);
    ant_free(chunk);
}

void ant__arena_give(struct arena *arena, void *block) {
    struct block *header = ant__header(block);
    struct block *below = header - header->units_before;
    struct block *merged = ant__block_is_free(below) ? below : header;
    ant__heap_give(arena->heap, block);
    if (!ant__block_is_alone(merged))
        return;
    struct chunk *chunk = (struct chunk *)merged - 1;
    if (chunk != arena->spare)
        ant__arena_trim(arena);
    arena->spare = chunk;
}

/* Blocks look alike in every heap. The chunk's two ends become blocks too, and are freed. */
static void dissolve(struct heap *dram, struct chunk *chunk) {
    struct block *head = ant__header(chunk);
    struct block *end = head + head->units;
    head->units = chunk->blocks->units_before = (uint32_t)(chunk->blocks - head);

    void **unused = (void **)chunk;
    *unused = NULL;
    for (struct block *block = chunk->blocks; block < end; block += block->units) {
        bool is_last = block->units == 1;
        if (is_last)
            block->units = end->units_before = (uint32_t)(end - block);
        if (is_last || ant__block_is_free(block)) {
            *(void **)(block + 1) = unused;
            unused = (void **)(block + 1);
        }
        hal_store(&block->tag, (hal_word_t)dram);
    }
    for (void **next; unused; unused = next) {
        next = *unused;
        ant__heap_give(dram, unused);
    }
}

void ant__arena_dissolve(struct arena *arena) {
    struct heap *dram = ant__dram_heap;
    ant__spin_lock(&dram->lock);
    for (struct chunk *chunk = arena->chunks, *next; chunk; chunk = next) {
        next = chunk->next;
        dissolve(dram, chunk);
    }
    ant__spin_unlock(&dram->lock);
    ant__arena_init(arena, arena->heap);
}

#endif
