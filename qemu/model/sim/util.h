/* Small helpers for the whole model. */
#ifndef MODEL_SIM_UTIL_H
#define MODEL_SIM_UTIL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define NEVER UINT64_MAX

enum { STATUS_SOFTWARE = 70 };

static inline uint64_t min_u64(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

static inline uint64_t max_u64(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

static inline uint64_t divide_up(uint64_t a, uint64_t b) {
    return (a + b - 1) / b;
}

/* Its high bits are the best. */
static inline uint64_t hash_u64(uint64_t a) {
    return a * 0x9e3779b97f4a7c15U;
}

/* SplitMix64. Any state will do. */
static inline uint32_t splitmix_below(uint64_t *state, uint32_t bound) {
    uint64_t z = *state += hash_u64(1);
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9U;
    z = (z ^ z >> 27) * 0x94d049bb133111ebU;
    return (uint32_t)(z >> 32) % bound;
}

/* A small block that lasts for the whole run. */
void *alloc_forever(size_t size);
/* Zeroed memory that lasts for the whole run. One thread at a time may ask. */
void *alloc_zeroed(size_t count, size_t size);
/* The same, for a table of which little may be used: a page costs nothing until it is touched. */
void *alloc_sparse(size_t count, size_t size);
/* Advises the host how to map memory that has not been touched yet. */
void use_huge_pages(void *memory, size_t size, bool huge);

_Noreturn void die(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
