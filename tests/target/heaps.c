/* The three levels of heap. */
#include "tests/target/target.h"

enum { BLOCKS = 24 };

struct held {
    unsigned char *at;
    size_t size;
};

static void let_go(struct held *block, unsigned char fill) {
    for (size_t i = 0; i < block->size; i++)
        CHECK_EQUAL(block->at[i], fill);
    ant_free(block->at);
    *block = (struct held){0};
}

static void churn(void *unused) {
    struct held blocks[BLOCKS] = {0};
    uint64_t state = ant_hart();
    (void)unused;
    for (int step = 0; step < 100; step++) {
        size_t i = random_below(&state, BLOCKS);
        unsigned char fill = (unsigned char)(ant_hart() + i);
        size_t size = random_below(&state, 120);
        size_t alignment = (size_t)1 << random_below(&state, 9);
        let_go(&blocks[i], fill);
        unsigned char *at = ant_alloc_aligned((ant_level_t)(i % 3), size, alignment);
        CHECK(at || i % 3 != ANT_DRAM);
        CHECK_EQUAL((uintptr_t)at % alignment, 0);
        if (at)
            blocks[i] = (struct held){memset(at, fill, size), size};
    }
    for (size_t i = 0; i < BLOCKS; i++)
        let_go(&blocks[i], (unsigned char)(ant_hart() + i));
    CHECK_EQUAL(ant_heap_info(ANT_HART).used, 0);
}

CASE(all_harts_share_the_heaps) {
    ant_heap_info_t before = ant_heap_info(ANT_CLUSTER);
    ant_on_all(churn, NULL);
    CHECK_EQUAL(ant_heap_info(ANT_CLUSTER).used, before.used);
    CHECK_EQUAL(ant_heap_info(ANT_CLUSTER).available, before.available);
}

CASE(running_out_returns_null) {
    for (ant_level_t level = ANT_HART; level <= ANT_DRAM; level++) {
        ant_heap_info_t info = ant_heap_info(level);
        CHECK(!ant_alloc(level, info.size) && !ant_alloc(level, SIZE_MAX));
        CHECK(!ant_alloc_aligned(level, SIZE_MAX - 64, 4096));
        void *all = ant_alloc(level, info.available);
        CHECK(all);
        ant_free(all);
        CHECK(ant_heap_info(level).peak >= info.available);
    }
}

/* Fills all that is free, if RAM is small enough for that. Nothing else may notice. */
static void fill_heaps(void *unused) {
    struct held blocks[3] = {0};
    size_t levels = ant_hart_in_cluster() ? 1 : 2;
    (void)unused;
    if (ant_hart() == 0 && ant_heap_info(ANT_DRAM).size < 64 << 20)
        levels = 3;
    for (size_t level = 0; level < levels; level++) {
        size_t size = ant_heap_info((ant_level_t)level).available;
        blocks[level] = (struct held){ant_alloc((ant_level_t)level, size), size};
        CHECK(blocks[level].at);
        memset(blocks[level].at, (int)(ant_hart() + level), size);
    }
    ant_barrier();
    for (size_t level = 0; level < levels; level++)
        let_go(&blocks[level], (unsigned char)(ant_hart() + level));
}

CASE(heaps_are_disjoint) {
    ant_on_all(fill_heaps, NULL);
}
