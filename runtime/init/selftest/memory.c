/* Memory: RAM is as large as the board says, holds what is stored, and is the same for all. */
#include "runtime/init/selftest/lockstep.h"

#include <antler/heap.h>

enum { SAMPLES = 64 };

static const char stuck[] = "does not come back from a load or a store: is all of RAM there?";
static const hal_word_t pattern = (hal_word_t)0x9e3779b97f4a7c15U;

static void check_byte_stores(hal_word_t *word) {
    volatile uint8_t *bytes = (uint8_t *)word;
    for (size_t i = 0; i < sizeof *word; i++) {
        hal_store(word, 0);
        bytes[i] = 0xff;
        if (hal_load(word) != (hal_word_t)0xff << 8 * i)
            ant__selftest_fail("memory", "a store to the byte at %p leaves %zx in its word",
                               (void *)&bytes[i], (size_t)hal_load(word));
    }
}

/* A bus that ignores an address's high bits shows a small RAM again and again. */
static void check_aliasing(const hal_word_t *first, hal_word_t *last) {
    hal_word_t saved = hal_load(last);
    for (size_t apart = sizeof *last; apart && apart <= (uintptr_t)last - hal_machine.ram_start;
         apart *= 2) {
        const hal_word_t *other = (const hal_word_t *)((uintptr_t)last - apart);
        if (other < first && (uintptr_t)other >= hal_machine.free_start)
            continue; /* a stack's guard may be there */
        if (ant__is_reserved((uintptr_t)other))
            continue;
        hal_store(last, ~hal_load(other));
        bool same = hal_load(other) == hal_load(last);
        hal_store(last, saved);
        if (same)
            ant__selftest_fail("memory",
                               "%p and %p are one word: RAM is smaller than the board says",
                               (const void *)other, (void *)last);
    }
}

static void check_words(hal_word_t *words, size_t count) {
    size_t stride = (count - 1) / SAMPLES + 1;
    for (hal_word_t flip = 0; flip < 2; flip++) {
        for (size_t i = (count - 1) % stride; i < count; i += stride)
            hal_store(&words[i], (i * pattern) ^ -flip);
        for (size_t i = (count - 1) % stride; i < count; i += stride)
            if (hal_load(&words[i]) != ((i * pattern) ^ -flip))
                ant__selftest_fail("memory", "the word at %p does not keep what is stored in it",
                                   (void *)&words[i]);
    }
}

static void *take(ant_level_t level, size_t size) {
    void *block = size ? ant_alloc(level, size) : NULL;
    if (!block)
        ant__selftest_fail("memory",
                           "the image, the scratch and the stacks leave no room for a heap");
    return block;
}

void ant__check_memory(struct lockstep *test) {
    if (ant__is_coordinator(test)) {
        size_t count = ant_heap_info(ANT_DRAM).available / sizeof(hal_word_t);
        hal_word_t *words = take(ANT_DRAM, count * sizeof *words);
        check_byte_stores(words);
        check_aliasing(words, words + count - 1);
        check_words(words, count);
        ant_free(words);
    }
    ant__step(test, stuck);
}

/* Every hart reads a word, so that a cache may keep it. Then one changes it, and all must see that.
 * The coordinator writes first, and then the hart after it. */
static void check_word(struct lockstep *test, hal_word_t *word, const char *stale) {
    for (hal_word_t turn = 0; turn < 2; turn++) {
        hal_load(word);
        ant__step(test, stuck);
        if (hal_self->index == (test->coordinator + turn) % hal_machine.hart_count)
            hal_store(word, pattern + turn);
        ant__step(test, stuck);
        ant__expect(hal_load(word) == pattern + turn, stale);
    }
    ant__step(test, stuck);
}

#define STALE(where)                                                                               \
    "does not see another hart's store to " where                                                  \
    ": keep all that harts share in coherent or uncached RAM"

static hal_word_t *in_stack, *in_scratch, *in_dram;

/* ant__step() has shown as much for static data. */
void ant__check_coherence(struct lockstep *test) {
    hal_word_t local = 0;
    bool is_coordinator = ant__is_coordinator(test);
    if (is_coordinator) {
        in_stack = &local;
        in_scratch = take(ANT_CLUSTER, sizeof *in_scratch);
        in_dram = take(ANT_DRAM, sizeof *in_dram);
    }
    ant__step(test, stuck);
    check_word(test, in_stack, STALE("a stack"));
    check_word(test, in_scratch, STALE("scratch"));
    check_word(test, in_dram, STALE("the DRAM heap"));
    if (is_coordinator) {
        ant_free(in_scratch);
        ant_free(in_dram);
        in_stack = NULL;
    }
}
