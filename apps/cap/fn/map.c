/* The map: each number's abundancy, by trial division.
 *
 * Larger numbers take longer, so they are distributed cyclically, in rounds of one for each hart of
 * the chip. A cluster computes a batch of rounds while DMA stores the batch before. */
#include "apps/cap/fn/kernel.h"

#include <math.h>

#include "apps/helpers/share.h"

enum { MAX_ROUNDS = 64 };

struct batch {
    struct fn_cluster *cluster;
    size_t start; /* the place of its first number in the range */
    size_t rounds;
    struct fraction *abundancies;
    ant_dma_t store;
};

static uint64_t sigma(uint64_t n) {
    uint64_t root = (uint64_t)sqrt((double)n); /* exact below 2^52 */
    uint64_t sum = 0;
#pragma GCC unroll 16
    for (uint64_t divisor = root; divisor; divisor--)
        if (__builtin_expect(n % divisor == 0, 0))
            sum += divisor + n / divisor;
    return root * root == n ? sum - root : sum;
}

static struct fraction lowest_terms(uint64_t numerator, uint64_t denominator) {
    uint64_t common = denominator;
    for (uint64_t rest = numerator % denominator; rest;) {
        uint64_t next = common % rest;
        common = rest;
        rest = next;
    }
    return (struct fraction){numerator / common, denominator / common};
}

static void map_share(void *argument, size_t hart) {
    const struct batch *batch = argument;
    struct fn_cluster *cluster = batch->cluster;
    for (size_t round = 0; round < batch->rounds; round++) {
        /* The slots rotate, or one hart would get all the numbers with many divisors. */
        size_t slot = (hart + round) % cluster->harts;
        size_t place = batch->start + round * ant_harts() + slot;
        if (place >= (size_t)cluster->job.count)
            break;
        uint64_t n = (uint64_t)cluster->job.first + place;
        uint64_t sum = sigma(n);
        cluster->sums[hart] += sum;
        batch->abundancies[round * cluster->harts + slot] = lowest_terms(sum, n);
    }
}

void fn_map(struct fn_cluster *cluster) {
    size_t rounds = divide_up((size_t)cluster->job.count, ant_harts());
    size_t round_size = cluster->harts * sizeof(struct fraction);
    size_t fitting = ant_heap_info(ANT_CLUSTER).available / (2 * round_size);
    size_t max = larger(1, smaller(fitting, MAX_ROUNDS));
    struct fraction *buffers = ant_app_scratch(2 * max * round_size);
    struct batch batches[2] = {
        {.cluster = cluster, .abundancies = buffers},
        {.cluster = cluster, .abundancies = buffers + max * cluster->harts},
    };

    for (size_t round = 0, turn = 0; round < rounds; round += max, turn ^= 1) {
        struct batch *batch = &batches[turn];
        ant_dma_wait(&batch->store);
        batch->start = round * ant_harts() + ant_cluster_first_hart(ant_cluster());
        batch->rounds = smaller(max, rounds - round);
        ant_fork(ANT_THIS_CLUSTER, map_share, batch, cluster->harts);
        ant_dma_start_strided(&batch->store, cluster->job.abundancies + batch->start,
                              ant_harts() * sizeof(struct fraction), batch->abundancies, round_size,
                              round_size, batch->rounds);
    }
    ant_dma_wait(&batches[0].store);
    ant_dma_wait(&batches[1].store);
    ant_free(buffers);
}
