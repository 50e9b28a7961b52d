/* malloc() and its per-hart caches. The cases need 2 harts or more. */
#include <errno.h>
#include <malloc.h>

#include "tests/target/target.h"

#ifndef ROUNDS
#define ROUNDS 600
#endif

enum { LINE = 64, KIB = 1024 };

static size_t used(void) {
    return ant_heap_info(ANT_DRAM).used;
}

/* GCC knows malloc(), and would drop a block that is never read. */
static void *(*volatile allocate)(size_t) = malloc;

/* A block starts with its size, and the rest follows from that. */
static size_t *filled(size_t *block, size_t size) {
    CHECK(block && (uintptr_t)block % ANT_HEAP_ALIGNMENT == 0 && malloc_usable_size(block) >= size);
    memset(block, (int)(size % 251), size);
    *block = size;
    return block;
}

static void check_and_free(size_t *block) {
    for (size_t i = sizeof *block; block && i < *block; i += 7)
        CHECK_EQUAL(((uint8_t *)block)[i], *block % 251);
    free(block);
}

/* Takes all the memory there is, as a list. */
static void **exhaust(size_t size, size_t *count) {
    void **list = NULL;
    for (void **block; (block = allocate(size)); list = block, ++*count)
        *block = list;
    return list;
}

static void free_list(void **list) {
    for (void **next; list; list = next) {
        next = *list;
        free(list);
    }
}

enum { SLOTS = 64 };
static ant_atomic_t slots[SLOTS];

/* Meanwhile hart 0 empties the others' caches, in both ways. */
static void trade(void *rounds) {
    uint64_t state = ant_hart();
    for (uintptr_t i = 0; i < (uintptr_t)rounds; i++) {
        size_t size = sizeof(size_t) + random_below(&state, i % 16 ? 200 : 3000);
        size_t *block = filled(i % 5 ? allocate(size) : memalign(32U << i % 3, size), size);
        if (i % 3)
            block =
                (size_t *)ant_atomic_swap(&slots[random_below(&state, SLOTS)], (uintptr_t)block);
        check_and_free(block);
        if (ant_hart() == 0 && i % 64 == 63)
            CHECK(!allocate(ant_heap_info(ANT_DRAM).size - 2 * LINE));
    }
}

/* The C library makes its state for a hart at the first use, and keeps it. */
static void use_errno(void *unused) {
    (void)unused;
    errno = 0;
}

CASE(harts_trade_blocks_and_lose_none) {
    ant_on_all(use_errno, NULL);
    (void)ant_alloc(ANT_DRAM, 4 * LINE); /* so that the whole heap is never to be had */
    size_t before = used();
    ant_on_all(trade, (void *)ROUNDS);
    for (size_t i = 0; i < SLOTS; i++)
        check_and_free((size_t *)ant_atomic_swap(&slots[i], 0));
    CHECK_EQUAL(used(), before);
}

enum { EACH = 24, MAX_HARTS = 64 };
static struct {
    char *start;
    size_t size;
} owned[MAX_HARTS][EACH];

static void allocate_own(void *unused) {
    (void)unused;
    for (size_t i = 0; i < EACH; i++) {
        size_t size = owned[ant_hart()][i].size = i == 5 ? 300 * KIB + 8 : 1 + i % 4 * 20;
        CHECK(owned[ant_hart()][i].start = allocate(size));
        ant_barrier();
    }
}

static void free_a_neighbours_half(void *unused) {
    (void)unused;
    for (size_t i = 0; i < EACH; i += 2)
        free(owned[(ant_hart() + 1) % ant_harts()][i].start);
}

static void refill_own(void *unused) {
    (void)unused;
    for (size_t i = 0; i < EACH; i += 2)
        CHECK(owned[ant_hart()][i].start = allocate(owned[ant_hart()][i].size));
}

/* Even after they have freed each other's. */
CASE(harts_share_no_line) {
    CHECK(ant_harts() <= MAX_HARTS);
    ant_on_all(allocate_own, NULL);
    ant_on_all(free_a_neighbours_half, NULL);
    ant_on_all(refill_own, NULL);
    for (size_t i = 0; i < ant_harts() * EACH; i++) {
        for (size_t j = 0; j < i / EACH * EACH; j++) {
            uintptr_t one = (uintptr_t)owned[i / EACH][i % EACH].start;
            uintptr_t other = (uintptr_t)owned[j / EACH][j % EACH].start;
            CHECK((one + owned[i / EACH][i % EACH].size - 1) / LINE < other / LINE ||
                  (other + owned[j / EACH][j % EACH].size - 1) / LINE < one / LINE);
        }
    }
    for (size_t i = 0; i < ant_harts() * EACH; i++)
        free(owned[i / EACH][i % EACH].start);
}

static void **batch;

static void produce_and_consume(void *unused) {
    (void)unused;
    for (int round = 0; round < 200; round++) {
        for (int i = 0; ant_hart() == 0 && i < 20; i++) {
            void **block = allocate(KIB);
            *block = batch;
            batch = block;
        }
        ant_barrier();
        if (ant_hart() == 1) {
            free_list(batch);
            batch = NULL;
        }
        ant_barrier();
    }
}

/* 4 MiB pass from one to the other. */
CASE(a_producer_gets_its_blocks_back) {
    size_t before = ant_heap_info(ANT_DRAM).peak;
    ant_on_all(produce_and_consume, NULL);
    CHECK(ant_heap_info(ANT_DRAM).peak < before + 256 * KIB);
}

/* Hart 1 allocates 4 MiB, and then calls malloc() no more. */
static void allocate_and_leave(void *freer) {
    for (int i = 0; ant_hart() == 1 && i < 8 * KIB; i++) {
        void **block = allocate(512);
        *block = batch;
        batch = block;
    }
    ant_barrier();
    if (ant_hart() == (uintptr_t)freer) {
        free_list(batch);
        batch = NULL;
    }
}

/* The peak would show what the cache kept; ant_heap_info() would empty it first. */
CASE(a_cache_keeps_little) {
    for (uintptr_t freer = 0; freer < 2; freer++) {
        size_t before = used();
        size_t large = ant_heap_info(ANT_DRAM).peak + 8 * KIB * KIB;
        ant_on_all(allocate_and_leave, (void *)freer);
        void *block = ant_alloc(ANT_DRAM, large);
        CHECK(block);
        CHECK_BETWEEN(ant_heap_info(ANT_DRAM).peak - before - large, 0, 3 * KIB * KIB);
        ant_free(block);
    }
}

static void *kept[MAX_HARTS];

static void keep_one(void *unused) {
    (void)unused;
    kept[ant_hart()] = filled(allocate(40), 40);
    free(allocate(100));
}

/* Each hart's one block keeps a chunk in use, whose other bytes must still be found. */
CASE(all_memory_is_used_before_a_request_fails) {
    enum { SIZE = 8 * KIB };
    ant_heap_info_t start = ant_heap_info(ANT_DRAM);
    ant_on_all(keep_one, NULL);
    size_t count = 0;
    errno = 0;
    void **list = exhaust(SIZE, &count);
    CHECK_EQUAL(errno, ENOMEM);
    size_t fit = (start.size - start.used) / (SIZE + ANT_HEAP_OVERHEAD);
    CHECK(count + 2 * ant_harts() + 4 >= fit);
    free_list(list);
    for (unsigned hart = 0; hart < ant_harts(); hart++)
        check_and_free(kept[hart]);
    CHECK_EQUAL(used(), start.used);

    ant_on_all(keep_one, NULL);
    for (unsigned hart = 0; hart < ant_harts(); hart++)
        check_and_free(kept[hart]);
    void *all = allocate(start.available);
    CHECK(all);
    free(all);
}
