/* What GCC calls for an atomic operation that no one instruction does: the work of libatomic.
 *
 * An aligned object that fits a word is changed by compare-and-swap on that word, which agrees with
 * the loads and stores that GCC writes inline. Any other is guarded by a lock that its address
 * picks. The order that was asked for is ignored: each operation gives the strongest. */
#include <antler/lock.h>

#include <string.h>

enum { WORD = sizeof(hal_word_t), LOCKS = 16, LINE = 64 };

static struct { _Alignas(LINE) ant_lock_t lock; } guards[LOCKS];

/* Never, on a core without atomics: there the swap could undo a plain store to a neighbour. */
static inline bool fits_a_word(size_t size, const void *object) {
    return __GCC_ATOMIC_POINTER_LOCK_FREE == 2 && size && size <= WORD && !(size & (size - 1)) &&
           !((uintptr_t)object & (size - 1));
}

static ant_lock_t *guard(const void *object) {
    ant_lock_t *lock = &guards[(uintptr_t)object / 8 % LOCKS].lock;
    ant_lock(lock);
    return lock;
}

static inline hal_word_t *word_around(const void *object) {
    return (hal_word_t *)((uintptr_t)object & -(uintptr_t)WORD);
}

static inline unsigned shift_of(const void *object) {
    return (uintptr_t)object % WORD * 8;
}

static inline bool swap_in_word(size_t size, void *object, void *expected, const void *desired) {
    hal_word_t *word = word_around(object);
    hal_word_t mask = ~(hal_word_t)0 >> (WORD - size) * 8 << shift_of(object);
    hal_word_t from = 0;
    hal_word_t to = 0;
    memcpy(&from, expected, size);
    memcpy(&to, desired, size);
    from <<= shift_of(object);
    to <<= shift_of(object);
    /* Again only if the neighbours were not as we had last seen them. */
    for (hal_word_t seen = hal_load(word);;) {
        hal_word_t guess = (seen & ~mask) | from;
        if ((seen = hal_compare_swap(word, guess, (seen & ~mask) | to)) == guess)
            return true;
        if ((seen & mask) != from) {
            seen >>= shift_of(object);
            memcpy(expected, &seen, size);
            return false;
        }
    }
}

/* On failure, *expected becomes what was found. */
static inline bool compare_swap(size_t size, void *object, void *expected, const void *desired) {
    if (fits_a_word(size, object))
        return swap_in_word(size, object, expected, desired);
    ant_lock_t *lock = guard(object);
    bool same = memcmp(object, expected, size) == 0;
    memcpy(same ? object : expected, same ? desired : object, size);
    ant_unlock(lock);
    return same;
}

static inline void load(size_t size, const void *object, void *value) {
    if (fits_a_word(size, object)) {
        /* Adding nothing orders it as a fence on both sides would. */
        hal_word_t word = hal_fetch_add(word_around(object), 0) >> shift_of(object);
        memcpy(value, &word, size);
        return;
    }
    ant_lock_t *lock = guard(object);
    memcpy(value, object, size);
    ant_unlock(lock);
}

/* `old` may be NULL, or the same as `value`. */
static void exchange(size_t size, void *object, const void *value, void *old) {
    if (fits_a_word(size, object)) {
        hal_word_t seen = hal_load(word_around(object)) >> shift_of(object);
        while (!swap_in_word(size, object, &seen, value))
            continue;
        if (old)
            memcpy(old, &seen, size);
        return;
    }
    ant_lock_t *lock = guard(object);
    for (size_t i = 0; i < size; i++) {
        char byte = ((char *)object)[i];
        ((char *)object)[i] = ((const char *)value)[i];
        if (old)
            ((char *)old)[i] = byte;
    }
    ant_unlock(lock);
}

/* The compiler keeps the real names for its builtins, so each is given as a label. */
#define CALL(type, name, ...)                                                                      \
    type ant##name(__VA_ARGS__) __asm__(#name);                                                    \
    type ant##name(__VA_ARGS__)

CALL(void, __atomic_load, size_t size, const void *object, void *value) {
    load(size, object, value);
}

CALL(void, __atomic_store, size_t size, void *object, const void *value) {
    exchange(size, object, value, NULL);
}

CALL(void, __atomic_exchange, size_t size, void *object, const void *value, void *old) {
    exchange(size, object, value, old);
}

CALL(bool, __atomic_compare_exchange, size_t size, void *object, void *expected,
     const void *desired) {
    return compare_swap(size, object, expected, desired);
}

CALL(bool, __atomic_is_lock_free, size_t size, const void *object) {
    return fits_a_word(size, object);
}

/* The forms of one operation: for the old value and the new, by today's names and by the old. */
#define OPERATION(N, name, result)                                                                 \
    CALL(uint##N, __atomic_fetch_##name##_##N, uint##N *object, uint##N operand) {                 \
        uint##N old = *(volatile uint##N *)object; /* only a guess, so it may tear */              \
        while (!swap##N(object, &old, result))                                                     \
            continue;                                                                              \
        return old;                                                                                \
    }                                                                                              \
    CALL(uint##N, __atomic_##name##_fetch_##N, uint##N *object, uint##N operand) {                 \
        uint##N old = ant__atomic_fetch_##name##_##N(object, operand);                             \
        return result;                                                                             \
    }                                                                                              \
    ALSO(__sync_fetch_and_##name##_##N, __atomic_fetch_##name##_##N)                               \
    ALSO(__sync_##name##_and_fetch_##N, __atomic_##name##_fetch_##N)

#define ALSO(name, original)                                                                       \
    __typeof__(ant##original) ant##name __asm__(#name) __attribute__((alias(#original)));

#define SIZE(N, type)                                                                              \
    typedef type uint##N;                                                                          \
    static __attribute__((noinline)) bool swap##N(void *object, uint##N *old, uint##N value) {     \
        return compare_swap(N, __builtin_assume_aligned(object, N < WORD ? N : WORD), old,         \
                            &value);                                                               \
    }                                                                                              \
    CALL(uint##N, __atomic_load_##N, const uint##N *object) {                                      \
        uint##N value;                                                                             \
        load(N, object, &value);                                                                   \
        return value;                                                                              \
    }                                                                                              \
    CALL(uint##N, __atomic_exchange_##N, uint##N *object, uint##N value) {                         \
        uint##N old = *(volatile uint##N *)object;                                                 \
        while (!swap##N(object, &old, value))                                                      \
            continue;                                                                              \
        return old;                                                                                \
    }                                                                                              \
    CALL(bool, __atomic_compare_exchange_##N, uint##N *object, uint##N *old, uint##N value) {      \
        return swap##N(object, old, value);                                                        \
    }                                                                                              \
    CALL(bool, __sync_bool_compare_and_swap_##N, uint##N *object, uint##N old, uint##N value) {    \
        return swap##N(object, &old, value);                                                       \
    }                                                                                              \
    CALL(uint##N, __sync_val_compare_and_swap_##N, uint##N *object, uint##N old, uint##N value) {  \
        swap##N(object, &old, value);                                                              \
        return old;                                                                                \
    }                                                                                              \
    ALSO(__atomic_store_##N, __atomic_exchange_##N)                                                \
    ALSO(__sync_lock_test_and_set_##N, __atomic_exchange_##N)                                      \
    OPERATION(N, add, old + operand)                                                               \
    OPERATION(N, sub, old - operand)                                                               \
    OPERATION(N, and, (old & operand))                                                             \
    OPERATION(N, or, old | operand)                                                                \
    OPERATION(N, xor, old ^ operand)                                                               \
    OPERATION(N, nand, ~(old & operand))

SIZE(1, uint8_t)
SIZE(2, uint16_t)
SIZE(4, uint32_t)
SIZE(8, uint64_t)
#ifdef __SIZEOF_INT128__
SIZE(16, unsigned __int128)
#endif
