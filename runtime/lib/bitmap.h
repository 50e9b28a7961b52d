/* Bitmaps that harts share. Changes are atomic, and order all accesses around them. */
#ifndef RUNTIME_LIB_BITMAP_H
#define RUNTIME_LIB_BITMAP_H

#include "hal/hal.h"

#define ANT__WORD_BITS (8 * sizeof(hal_word_t))
#define ANT__BITMAP_WORDS(bits) (((bits) + ANT__WORD_BITS - 1) / ANT__WORD_BITS)
#define ANT__NO_BIT ((unsigned)-1)

static inline hal_word_t ant__bit_mask(unsigned bit) {
    return (hal_word_t)1 << bit % ANT__WORD_BITS;
}

static inline bool ant__bitmap_test(const hal_word_t *map, unsigned bit) {
    return hal_load(&map[bit / ANT__WORD_BITS]) & ant__bit_mask(bit);
}

/* These two return whether the bit was set before. */
static inline bool ant__bitmap_set(hal_word_t *map, unsigned bit) {
    return hal_fetch_or(&map[bit / ANT__WORD_BITS], ant__bit_mask(bit)) & ant__bit_mask(bit);
}

static inline bool ant__bitmap_clear(hal_word_t *map, unsigned bit) {
    return hal_fetch_and(&map[bit / ANT__WORD_BITS], ~ant__bit_mask(bit)) & ant__bit_mask(bit);
}

/* The first bit that is set, from `from` and below `end`; or ANT__NO_BIT. */
static inline unsigned ant__bitmap_find(const hal_word_t *map, unsigned from, unsigned end) {
    while (from < end) {
        hal_word_t word = hal_load(&map[from / ANT__WORD_BITS]) >> from % ANT__WORD_BITS;
        if (!word) {
            from += ANT__WORD_BITS - from % ANT__WORD_BITS;
            continue;
        }
        for (; !(word & 0xff); word >>= 8)
            from += 8;
        for (; !(word & 1); word >>= 1)
            from++;
        return from < end ? from : ANT__NO_BIT;
    }
    return ANT__NO_BIT;
}

#endif
