/* Atomics from the board's lock; see locked.h. */
#include "hal/hal.h"

/* A handler may use atomics too, so the lock is held with interrupts masked. */
static inline volatile hal_word_t *lock_for(hal_word_t *word, unsigned long *interrupts) {
    if ((uintptr_t)word % sizeof *word)
        hal_load(word); /* traps now, since reporting a trap needs the lock */
    *interrupts = hal_interrupts_mask();
    hal_board_lock();
    /* The lock is a device. The access comes after taking it, and after all earlier accesses. */
    __asm__ volatile("fence iorw, rw" : : : "memory");
    return word;
}

static inline void unlock(unsigned long interrupts) {
    /* The access comes before the next holder's, and before all later accesses. */
    __asm__ volatile("fence rw, iorw" : : : "memory");
    hal_board_unlock();
    hal_interrupts_restore(interrupts);
}

void hal_store(hal_word_t *word, hal_word_t value) {
    unsigned long interrupts;
    *lock_for(word, &interrupts) = value;
    unlock(interrupts);
}

#define DEFINE_ATOMIC(name, result)                                                                \
    hal_word_t name(hal_word_t *word, hal_word_t operand) {                                        \
        unsigned long interrupts;                                                                  \
        volatile hal_word_t *held = lock_for(word, &interrupts);                                   \
        hal_word_t old = *held;                                                                    \
        *held = (result);                                                                          \
        unlock(interrupts);                                                                        \
        return old;                                                                                \
    }
DEFINE_ATOMIC(hal_swap, operand)
DEFINE_ATOMIC(hal_fetch_add, (old + operand))
DEFINE_ATOMIC(hal_fetch_or, (old | operand))
DEFINE_ATOMIC(hal_fetch_and, (old & operand))

hal_word_t hal_compare_swap(hal_word_t *word, hal_word_t expected, hal_word_t value) {
    unsigned long interrupts;
    volatile hal_word_t *held = lock_for(word, &interrupts);
    hal_word_t old = *held;
    if (old == expected)
        *held = value;
    unlock(interrupts);
    return old;
}
