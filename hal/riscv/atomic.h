/* The HAL's atomics, for cores with the A extension. They are written out because GCC 12 wraps
 * its builtins in fences that the memory model does not ask for. */
#ifndef HAL_RISCV_ATOMIC_H
#define HAL_RISCV_ATOMIC_H

#if __riscv_xlen == 64
#define HAL_WIDTH ".d"
#else
#define HAL_WIDTH ".w"
#endif

HAL_INLINE hal_word_t hal_load(const hal_word_t *word) {
    return *(const volatile hal_word_t *)word;
}

HAL_INLINE void hal_store(hal_word_t *word, hal_word_t value) {
    *(volatile hal_word_t *)word = value;
}

HAL_INLINE hal_word_t hal_load_acquire(const hal_word_t *word) {
    hal_word_t value = hal_load(word);
    __asm__ volatile("fence r, rw" : : : "memory");
    return value;
}

HAL_INLINE void hal_store_release(hal_word_t *word, hal_word_t value) {
    __asm__ volatile("fence rw, w" : : : "memory");
    hal_store(word, value);
}

#define HAL_DEFINE_AMO(name, instruction)                                                          \
    HAL_INLINE hal_word_t name(hal_word_t *word, hal_word_t operand) {                             \
        hal_word_t old;                                                                            \
        __asm__ volatile(instruction HAL_WIDTH ".aqrl %0, %z2, %1"                                 \
                         : "=r"(old), "+A"(*word)                                                  \
                         : "rJ"(operand)                                                           \
                         : "memory");                                                              \
        return old;                                                                                \
    }
HAL_DEFINE_AMO(hal_swap, "amoswap")
HAL_DEFINE_AMO(hal_fetch_add, "amoadd")
HAL_DEFINE_AMO(hal_fetch_or, "amoor")
HAL_DEFINE_AMO(hal_fetch_and, "amoand")

/* An atomic that changes nothing. Zicbop's prefetch.w is a hint that few cores act on. */
#define hal_prefetch_for_write(word) __asm__ volatile("amoor.w zero, zero, (%0)" : : "r"(word))

/* Returns the old value: `expected` on success. The loop is a constrained one, which the A
 * extension promises will make progress. */
HAL_INLINE hal_word_t hal_compare_swap(hal_word_t *word, hal_word_t expected, hal_word_t value) {
    hal_word_t old;
    hal_word_t failed;
    __asm__ volatile("1: lr" HAL_WIDTH ".aqrl %0, %2\n"
                     "bne %0, %z3, 2f\n"
                     "sc" HAL_WIDTH ".rl %1, %z4, %2\n"
                     "bnez %1, 1b\n"
                     "2:"
                     : "=&r"(old), "=&r"(failed), "+A"(*word)
                     : "rJ"(expected), "rJ"(value)
                     : "memory");
    return old;
}

#endif
