/* What GCC calls for an atomic operation that no one instruction does: the work of libatomic.
 *
 * With atomic instructions, an aligned object that fits a word is changed by compare-and-swap on
 * that word, which agrees with the loads and stores that GCC writes inline. Any other is guarded by
 * a lock that its address picks.
 *
 * Without them, every write takes one lock, and -fno-inline-atomics sends stores here too: a plain
 * one could fall between another hart's read and write, and be lost.
 *
 * The order that was asked for is ignored: each operation gives the strongest. */
#include "runtime/libc/compiler/atomic.h"

#include <antler/lock.h>

/* Inline even in a freestanding build. */
#define memcpy __builtin_memcpy
#define memcmp __builtin_memcmp

enum { WORD = sizeof(hal_word_t), LOCKS = ANT__ATOMICS_ARE_LOCKED ? 1 : 16, LINE = 64 };

static struct guard {
    _Alignas(LINE) ant_fair_lock_t lock;
    unsigned nesting;
} guards[LOCKS];

static struct guard *lock(const void *object) {
    struct guard *guard = &guards[(uintptr_t)object / 8 % LOCKS];
    if (ANT__ATOMICS_ARE_LOCKED && hal_load(&guard->lock.lock.owner) == (hal_word_t)ant__current)
        guard->nesting++;
    else
        ant_fair_lock(&guard->lock);
    return guard;
}

static void unlock(struct guard *guard) {
    if (ANT__ATOMICS_ARE_LOCKED && guard->nesting)
        guard->nesting--;
    else
        ant_fair_unlock(&guard->lock);
}

void ant__atomics_lock(void) {
    lock(NULL);
}

void ant__atomics_unlock(void) {
    unlock(guards);
}

static inline bool fits_a_word(size_t size, const void *object) {
    return size && size <= WORD && !(size & (size - 1)) && !((uintptr_t)object & (size - 1));
}

/* Never, on a core without atomics: there the swap could undo a plain store to a neighbour. */
static inline bool is_lock_free(size_t size, const void *object) {
    return !ANT__ATOMICS_ARE_LOCKED && fits_a_word(size, object);
}

/* Under the lock. What fits a word is written by one store, because load() takes no lock for it. */
static inline void write_whole(size_t size, void *object, const void *value) {
    if (size == 1 || !fits_a_word(size, object)) {
        memcpy(object, value, size);
        return;
    }
    hal_word_t word = 0;
    memcpy(&word, value, size);
    if (size == 2)
        *(volatile uint16_t *)object = (uint16_t)word;
    else if (size == 4)
        *(volatile uint32_t *)object = (uint32_t)word;
    else
        *(volatile hal_word_t *)object = word;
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
    if (is_lock_free(size, object))
        return swap_in_word(size, object, expected, desired);
    struct guard *guard = lock(object);
    bool same = memcmp(object, expected, size) == 0;
    if (same)
        write_whole(size, object, desired);
    else
        memcpy(expected, object, size);
    unlock(guard);
    return same;
}

static inline void load(size_t size, const void *object, void *value) {
    if (fits_a_word(size, object)) {
        /* Adding nothing orders it as a fence on both sides would. Where writes are locked, each
         * ends in a full fence, so acquiring is enough, and polling holds up no writer. */
        hal_word_t *word = word_around(object);
        hal_word_t seen = ANT__ATOMICS_ARE_LOCKED ? hal_load_acquire(word) : hal_fetch_add(word, 0);
        seen >>= shift_of(object);
        memcpy(value, &seen, size);
        return;
    }
    struct guard *guard = lock(object);
    memcpy(value, object, size);
    unlock(guard);
}

/* `old` may be NULL, or the same as `value`. */
static void exchange(size_t size, void *object, const void *value, void *old) {
    if (fits_a_word(size, object)) {
        hal_word_t seen = hal_load(word_around(object)) >> shift_of(object);
        while (!compare_swap(size, object, &seen, value))
            continue;
        if (old)
            memcpy(old, &seen, size);
        return;
    }
    struct guard *guard = lock(object);
    for (size_t i = 0; i < size; i++) {
        char byte = ((char *)object)[i];
        ((char *)object)[i] = ((const char *)value)[i];
        if (old)
            ((char *)old)[i] = byte;
    }
    unlock(guard);
}

static inline void store(size_t size, void *object, const void *value) {
    if (is_lock_free(size, object)) {
        exchange(size, object, value, NULL);
        return;
    }
    struct guard *guard = lock(object);
    write_whole(size, object, value);
    unlock(guard);
}

/* The compiler keeps the real names for its builtins, so each is given as a label. They are
 * weak, because a -nolibc program links this whole file and may have its own. */
#define CALL(type, name, ...)                                                                      \
    type ant##name(__VA_ARGS__) __asm__(#name) __attribute__((weak));                              \
    type ant##name(__VA_ARGS__)

CALL(void, __atomic_load, size_t size, const void *object, void *value) {
    load(size, object, value);
}

CALL(void, __atomic_store, size_t size, void *object, const void *value) {
    store(size, object, value);
}

CALL(void, __atomic_exchange, size_t size, void *object, const void *value, void *old) {
    exchange(size, object, value, old);
}

CALL(bool, __atomic_compare_exchange, size_t size, void *object, void *expected,
     const void *desired) {
    return compare_swap(size, object, expected, desired);
}

CALL(bool, __atomic_is_lock_free, size_t size, const void *object) {
    return is_lock_free(size, object);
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
    __typeof__(ant##original) ant##name __asm__(#name) __attribute__((weak, alias(#original)));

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
    CALL(void, __atomic_store_##N, uint##N *object, uint##N value) {                               \
        store(N, __builtin_assume_aligned(object, N < WORD ? N : WORD), &value);                   \
    }                                                                                              \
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
