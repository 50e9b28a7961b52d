/* Little work between synchronisations: random walks in chunks of two, an atomic for each, a
 * critical section for one in a hundred, and a barrier for each batch. */
#include <stdint.h>
#include <stdio.h>

enum { BATCHES = 300, WALKS = 1024, MOVES = 60, BINS = 64, RARE = 101 };

static long bins[BINS], rare_sum;

static uint64_t walk(uint64_t state) {
    for (int i = 0; i < MOVES; i++) {
        state ^= state >> 12;
        state ^= state << 25;
        state ^= state >> 27;
    }
    return state;
}

int main(void) {
#pragma omp parallel
    for (int batch = 0; batch < BATCHES; batch++) {
#pragma omp for schedule(dynamic, 2)
        for (int i = 1; i <= WALKS; i++) {
            uint64_t end = walk((uint64_t)batch * WALKS + i);
#pragma omp atomic
            bins[end % BINS]++;
            if (end % RARE == 0) {
#pragma omp critical
                rare_sum += (long)(end % WALKS);
            }
        }
    }
    printf("%ld %ld\n", bins[0], rare_sum);
}
