/* A long serial set-up before a shorter parallel part: sorts keys, and then looks some up. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { KEYS = 1 << 20, LOOKUPS = 1 << 17 };

static uint32_t keys[KEYS];

static uint32_t key(uint32_t i) {
    return i * 2654435761U;
}

static int compare(const void *a, const void *b) {
    uint32_t x = *(const uint32_t *)a, y = *(const uint32_t *)b;
    return (x > y) - (x < y);
}

int main(void) {
    for (uint32_t i = 0; i < KEYS; i++)
        keys[i] = key(i);
    qsort(keys, KEYS, sizeof *keys, compare);

    long found = 0;
#pragma omp parallel for reduction(+ : found)
    for (uint32_t i = 0; i < LOOKUPS; i++) {
        uint32_t wanted = key(i);
        found += bsearch(&wanted, keys, KEYS, sizeof *keys, compare) != NULL;
    }
    printf("found %ld\n", found);
    return found != LOOKUPS;
}
