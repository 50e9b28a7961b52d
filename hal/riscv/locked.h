/* The HAL's atomics, for cores without the A extension: each holds a lock that the board supplies.
 * Such a board adds hal/riscv/locked.c to its sources.
 *
 * Stores take the lock too. One that fell between the two halves of a swap would be lost. */
#ifndef HAL_RISCV_LOCKED_H
#define HAL_RISCV_LOCKED_H

/* One lock for all harts. It need not order memory, but must be fair. */
static inline void hal_board_lock(void);
static inline void hal_board_unlock(void);

HAL_INLINE hal_word_t hal_load(const hal_word_t *word) {
    return *(const volatile hal_word_t *)word;
}

HAL_INLINE hal_word_t hal_load_acquire(const hal_word_t *word) {
    hal_word_t value = hal_load(word);
    __asm__ volatile("fence r, rw" : : : "memory");
    return value;
}

#define hal_publish hal_publish
HAL_INLINE void hal_publish(hal_word_t *word, hal_word_t value) {
    __asm__ volatile("fence rw, w" : : : "memory");
    *(volatile hal_word_t *)word = value;
}

void hal_store(hal_word_t *word, hal_word_t value);
#define hal_store_release hal_store /* taking the lock is a full fence */

hal_word_t hal_swap(hal_word_t *word, hal_word_t operand);
hal_word_t hal_fetch_add(hal_word_t *word, hal_word_t operand);
hal_word_t hal_fetch_or(hal_word_t *word, hal_word_t operand);
hal_word_t hal_fetch_and(hal_word_t *word, hal_word_t operand);
hal_word_t hal_compare_swap(hal_word_t *word, hal_word_t expected, hal_word_t value);

#endif
