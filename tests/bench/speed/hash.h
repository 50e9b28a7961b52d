#ifndef BENCH_HASH_H
#define BENCH_HASH_H

#include <stdint.h>

static inline uint32_t hash(uint32_t x) {
    x = (x ^ x >> 15) * 0x9e3779b1U;
    return (x ^ x >> 13) * 0x9e3779b1U >> 2;
}

#endif
