/* What libclc lacks, and what the harts do in fewer instructions. */
#include "types.h"

#define MAD_HI(type)                                                                               \
    BUILT_IN type mad_hi(type a, type b, type c) {                                                 \
        return mul_hi(a, b) + c;                                                                   \
    }
EACH_INTEGER(MAD_HI)

#define SMOOTHSTEP(type)                                                                           \
    BUILT_IN type smoothstep(double low, double high, type x) {                                    \
        return smoothstep((type)low, (type)high, x);                                               \
    }
EACH_VECTOR(SMOOTHSTEP, double)

/* libclc tests for a negative number first. */
#define ROOTS(type)                                                                                \
    BUILT_IN type sqrt(type x) {                                                                   \
        return __builtin_elementwise_sqrt(x);                                                      \
    }                                                                                              \
    BUILT_IN type rsqrt(type x) {                                                                  \
        return 1 / sqrt(x);                                                                        \
    }
EACH_REAL(ROOTS)

/* The standard leaves wider operands to the platform, and libclc cuts them. */
#define PRODUCTS_24(type)                                                                          \
    BUILT_IN type mul24(type a, type b) {                                                          \
        return a * b;                                                                              \
    }                                                                                              \
    BUILT_IN type mad24(type a, type b, type c) {                                                  \
        return a * b + c;                                                                          \
    }
SIGNED_AND_NOT(PRODUCTS_24, int)

#define ATOMIC(name, operation, space, type)                                                       \
    BUILT_IN type atom_##name(volatile space type *word, type value) {                             \
        return __atomic_##operation(word, value, __ATOMIC_SEQ_CST);                                \
    }
#define ATOMICS(space, type)                                                                       \
    ATOMIC(add, fetch_add, space, type)                                                            \
    ATOMIC(sub, fetch_sub, space, type)                                                            \
    ATOMIC(and, fetch_and, space, type)                                                            \
    ATOMIC(or, fetch_or, space, type)                                                              \
    ATOMIC(xor, fetch_xor, space, type)                                                            \
    ATOMIC(min, fetch_min, space, type)                                                            \
    ATOMIC(max, fetch_max, space, type)                                                            \
    ATOMIC(xchg, exchange_n, space, type)                                                          \
    BUILT_IN type atom_inc(volatile space type *word) {                                            \
        return atom_add(word, (type)1);                                                            \
    }                                                                                              \
    BUILT_IN type atom_dec(volatile space type *word) {                                            \
        return atom_sub(word, (type)1);                                                            \
    }                                                                                              \
    BUILT_IN type atom_cmpxchg(volatile space type *word, type expected, type value) {             \
        return __sync_val_compare_and_swap(word, expected, value);                                 \
    }
ATOMICS(global, long)
ATOMICS(global, ulong)
ATOMICS(local, long)
ATOMICS(local, ulong)
