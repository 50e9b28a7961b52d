/* The reduction: a hash join of the abundancies with themselves.
 *
 * A cluster puts a block of the range into a hash table, and streams the rest of the range past it
 * in chunks. A block is cut by place and not by value, so no input can overflow its table. */
#include "apps/cap/fn/kernel.h"

#include "apps/helpers/share.h"

enum { LONGEST_CHUNK = 512, BUCKETS_PER_ENTRY = 2 };

/* Some of the range, in scratch. */
struct piece {
    struct range places;
    struct fraction *abundancies;
    ant_dma_t fetch;
};

struct join {
    struct fn_cluster *cluster;
    size_t chunk_length;
    struct piece block, chunks[2];
    const struct piece *current;
    /* Each bucket heads a chain of the block's entries. A link is an index + 1, or 0 at the end. */
    size_t bucket_count;
    ant_atomic_t *buckets;
    uintptr_t *links;
};

static size_t length_of(const struct piece *piece) {
    return piece->places.end - piece->places.first;
}

static void fetch(const struct join *join, struct piece *piece, size_t first, size_t max) {
    const struct fn *job = &join->cluster->job;
    piece->places = (struct range){first, smaller(first + max, (size_t)job->count)};
    ant_dma_start(&piece->fetch, piece->abundancies, job->abundancies + first,
                  length_of(piece) * sizeof(struct fraction));
}

static inline ant_atomic_t *bucket_of(const struct join *join, struct fraction key) {
    uint64_t hash = key.numerator * 0x9e3779b97f4a7c15U >> 32;
    return &join->buckets[hash * join->bucket_count >> 32];
}

static void clear_share(void *argument, size_t hart) {
    const struct join *join = argument;
    struct range share = share_of(join->bucket_count, hart, 1, join->cluster->harts);
    for (size_t i = share.first; i < share.end; i++)
        join->buckets[i] = (ant_atomic_t){0};
}

static void insert_share(void *argument, size_t hart) {
    const struct join *join = argument;
    struct range share = share_of(length_of(&join->block), hart, 1, join->cluster->harts);
    for (size_t i = share.first; i < share.end; i++)
        join->links[i] = ant_atomic_swap(bucket_of(join, join->block.abundancies[i]), i + 1);
}

static void probe_share(void *argument, size_t hart) {
    const struct join *join = argument;
    const struct piece *chunk = join->current;
    struct range share = share_of(length_of(chunk), hart, 1, join->cluster->harts);
    size_t offset = chunk->places.first - join->block.places.first;
    uint64_t pairs = 0;
    for (size_t i = share.first; i < share.end; i++) {
        struct fraction key = chunk->abundancies[i];
        for (uintptr_t link = ant_atomic_load(bucket_of(join, key)); link;
             link = join->links[link - 1]) {
            const struct fraction *entry = &join->block.abundancies[link - 1];
            if (entry->numerator == key.numerator && entry->denominator == key.denominator)
                pairs += link - 1 < offset + i; /* a pair counts at its greater number */
        }
    }
    join->cluster->sums[hart] += pairs;
}

static void join_block(struct join *join, size_t first, size_t length) {
    size_t harts = join->cluster->harts;
    fetch(join, &join->block, first, length);
    fetch(join, &join->chunks[0], first, join->chunk_length);
    ant_fork(ANT_THIS_CLUSTER, clear_share, join, harts);
    ant_dma_wait(&join->block.fetch);
    ant_fork(ANT_THIS_CLUSTER, insert_share, join, harts);

    for (unsigned turn = 0; length_of(&join->chunks[turn]); turn ^= 1) {
        struct piece *chunk = &join->chunks[turn];
        fetch(join, &join->chunks[turn ^ 1], chunk->places.end, join->chunk_length);
        ant_dma_wait(&chunk->fetch);
        join->current = chunk;
        ant_fork(ANT_THIS_CLUSTER, probe_share, join, harts);
    }
}

void fn_count_pairs(struct fn_cluster *cluster) {
    struct range share = cluster_share((size_t)cluster->job.count, ant_cluster());
    /* The chunks may have a quarter of the scratch, and the block has the rest. */
    size_t quarter = ant_heap_info(ANT_CLUSTER).available / 4;
    size_t chunk = larger(1, smaller(quarter / (2 * sizeof(struct fraction)), LONGEST_CHUNK));
    size_t entry_size =
        sizeof(struct fraction) + sizeof(uintptr_t) + BUCKETS_PER_ENTRY * sizeof(ant_atomic_t);
    size_t block = larger(1, smaller(3 * quarter / entry_size, extent_of(share)));

    struct fraction *space = ant_app_scratch(2 * chunk * sizeof *space + block * entry_size);
    uintptr_t *links = (uintptr_t *)(space + 2 * chunk + block);
    struct join join = {
        .cluster = cluster,
        .chunk_length = chunk,
        .chunks = {{.abundancies = space}, {.abundancies = space + chunk}},
        .block.abundancies = space + 2 * chunk,
        .links = links,
        .bucket_count = BUCKETS_PER_ENTRY * block,
        .buckets = (ant_atomic_t *)(links + block),
    };

    for (size_t first = share.first; first < share.end; first += block)
        join_block(&join, first, smaller(block, share.end - first));
    ant_free(space);
}
