/* Random calls on a heap, against a plain list of the blocks that should be in it. */
#include "tests/target/target.h"

enum { BLOCKS = 32, STEPS = 300, EDGE = 24 };

static struct held {
    unsigned char *at;
    size_t size;
} blocks[BLOCKS];

/* The allocator's headers and links lie at the ends of blocks, so only those are marked. */
static size_t next_marked(const struct held *block, size_t byte) {
    return byte + 1 == EDGE && block->size > 2 * EDGE ? block->size - EDGE : byte + 1;
}

static unsigned char mark(const struct held *block, size_t byte) {
    return (unsigned char)((size_t)(block - blocks) * 37 + byte);
}

static void let_go(struct held *block) {
    for (size_t i = 0; i < block->size; i = next_marked(block, i))
        CHECK_EQUAL(block->at[i], mark(block, i));
    ant_free(block->at);
    *block = (struct held){0};
}

static void take(struct held *block, ant_level_t level, uint64_t *state) {
    ant_heap_info_t info = ant_heap_info(level);
    size_t size = random_below(state, (uint32_t)(info.size >> (1 + random_below(state, 16))) + 40);
    size_t alignment = ANT_HEAP_ALIGNMENT;
    unsigned char *at;
    if (random_below(state, 3)) {
        if (!random_below(state, 8))
            size = info.available;
        at = ant_alloc(level, size);
        CHECK(at || size > info.available || !info.available);
    } else {
        alignment = (size_t)1 << random_below(state, 13);
        at = ant_alloc_aligned(level, size, alignment);
        CHECK(at || size + alignment + ANT_HEAP_OVERHEAD > info.available);
    }
    if (!at)
        return;

    CHECK_EQUAL((uintptr_t)at % alignment, 0);
    for (const struct held *other = blocks; other < blocks + BLOCKS; other++)
        CHECK(!other->at ||
              (at != other->at && (at >= other->at + other->size || at + size <= other->at)));
    *block = (struct held){at, size};
    for (size_t i = 0; i < size; i = next_marked(block, i))
        at[i] = mark(block, i);
}

static size_t gap_after(const struct held *block) {
    const unsigned char *next = NULL;
    for (const struct held *other = blocks; other < blocks + BLOCKS; other++)
        if (other->at && other->at > block->at && (!next || other->at < next))
            next = other->at;
    return next ? (size_t)(next - block->at) - block->size : 0;
}

static void check_accounts(ant_level_t level, size_t used_by_others) {
    ant_heap_info_t info = ant_heap_info(level);
    size_t bytes = used_by_others;
    size_t count = 0;
    for (const struct held *block = blocks; block < blocks + BLOCKS; block++) {
        if (!block->at)
            continue;
        bytes += block->size;
        count++;
        /* A gap is one free block, and `available` is within a size class of the largest. */
        if (!used_by_others)
            CHECK(info.available + 2 * ANT_HEAP_OVERHEAD >= gap_after(block) / 8 * 7);
    }
    CHECK_BETWEEN(info.used, bytes, bytes + count * ANT_HEAP_OVERHEAD);
    CHECK(info.used <= info.peak && info.used + info.available <= info.size);
}

CASE(a_heap_matches_its_model) {
    each_seed () {
        uint64_t state = case_seed;
        ant_level_t level = case_seed % 2 ? ANT_HART : ANT_CLUSTER;
        ant_heap_info_t before = ant_heap_info(level);
        for (int step = 0; step < STEPS; step++) {
            struct held *block = &blocks[random_below(&state, BLOCKS)];
            if (block->at)
                let_go(block);
            else
                take(block, level, &state);
            check_accounts(level, before.used);
        }
        for (size_t i = 0; i < BLOCKS; i++)
            let_go(&blocks[i]);
        CHECK_EQUAL(ant_heap_info(level).used, before.used);
        CHECK_EQUAL(ant_heap_info(level).available, before.available);
    }
}
