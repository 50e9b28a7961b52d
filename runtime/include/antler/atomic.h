/* Atomic words, which work on every board, with or without atomic instructions.
 *
 * A load acquires, a store releases, and the others do both. Each returns the word's old value.
 * Wait with a lock, a barrier, a signal or a mailbox: a loop that polls a word keeps its hart
 * awake, and hides a deadlock. */
#ifndef ANTLER_ATOMIC_H
#define ANTLER_ATOMIC_H

#include "hal/hal.h"

typedef struct {
    hal_word_t word;
} ant_atomic_t;

HAL_INLINE uintptr_t ant_atomic_load(const ant_atomic_t *atomic) {
    return hal_load_acquire(&atomic->word);
}

HAL_INLINE void ant_atomic_store(ant_atomic_t *atomic, uintptr_t value) {
    hal_store_release(&atomic->word, value);
}

HAL_INLINE uintptr_t ant_atomic_add(ant_atomic_t *atomic, uintptr_t amount) {
    return hal_fetch_add(&atomic->word, amount);
}

HAL_INLINE uintptr_t ant_atomic_swap(ant_atomic_t *atomic, uintptr_t value) {
    return hal_swap(&atomic->word, value);
}

/* Stores `value` only if the old value is `expected`. */
HAL_INLINE uintptr_t ant_atomic_compare_swap(ant_atomic_t *atomic, uintptr_t expected,
                                             uintptr_t value) {
    return hal_compare_swap(&atomic->word, expected, value);
}

#endif
