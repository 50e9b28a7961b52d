/* A serial part, and then a parallel one in which the threads share a lock and a line. */
#include <stdio.h>

static volatile long counter;

static __attribute__((noinline)) void prepare(void) {
    for (int i = 0; i < 300000; i++)
        counter += i & 1;
}

static __attribute__((noinline)) void solve(void) {
#pragma omp parallel for
    for (int i = 0; i < 64; i++) {
        for (volatile int j = 0; j < 100 * i; j++)
            continue;
#pragma omp critical
        counter++;
    }
}

int main(void) {
    solve();
    prepare();
    solve();
    printf("%ld\n", counter);
}
