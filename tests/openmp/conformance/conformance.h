/* Programs written from the OpenMP specification. What they print does not depend on the number of
 * threads or on their timing, so every runtime has to print the same. */
#ifndef CONFORMANCE_H
#define CONFORMANCE_H

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PRAGMA(text) _Pragma(#text)
#define SHOW(value) printf("%s: %s = %lld\n", __func__, #value, (long long)(value))

extern int mine;
#pragma omp threadprivate(mine)

/* A digest that depends on the order. */
static inline unsigned then(unsigned digest, long long value) {
    return digest * 31 + (unsigned)value;
}

/* Takes a while, which differs from seed to seed, so that a missing wait shows. */
static inline void dawdle(long seed) {
    for (volatile long i = seed * 37 % 11 * 30; i > 0; i--)
        continue;
}

void teams_of_threads(void);
void loops(void);
void tasks(void);
void cancellation(void);
void devices(void);

#endif
