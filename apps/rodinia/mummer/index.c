/* Two counting sorts: the harts together sort the samples into a few parts, and then each sorts
 * whole parts alone. */
#include "apps/rodinia/mummer/index.h"

enum { MAX_DEPTH = 15, PART_BITS = 4, PARTS = 1 << PART_BITS, SMALLEST_PAGE = 256 };

/* A key, a suffix, a spare and up to two starts. */
enum { WORDS_PER_SAMPLE = 5 };

#define NO_KEY UINT32_MAX

static unsigned bits_of(size_t count) {
    return 32 - (unsigned)__builtin_clz((uint32_t)count);
}

void mummer_index_open(struct mummer_index *index, const struct mummer *job) {
    size_t size = job->reference.size;
    size_t counts = (size_t)ant_cluster_harts(ant_cluster()) * PARTS;
    size_t room = ant_heap_info(ANT_CLUSTER).available / sizeof(uint32_t);
    room -= smaller(room, counts + 1);

    /* Deep enough that few keys agree by chance. */
    index->depth = smaller(smaller(bits_of(size) / 2 + 3, MAX_DEPTH), (size_t)job->min_length);
    index->step = (size_t)job->min_length - index->depth + 1;
    index->reference = job->reference.codes;
    index->samples = divide_up(size, index->step);
    size_t pages = divide_up(index->samples, larger(room / WORDS_PER_SAMPLE, SMALLEST_PAGE));
    index->page = divide_up(index->samples, pages);
    index->bits = (unsigned)smaller(bits_of(index->page), 2 * index->depth);

    size_t starts = ((size_t)1 << index->bits) + 1;
    index->keys = ant_app_scratch((3 * index->page + counts + starts) * sizeof(uint32_t));
    index->suffixes = index->keys + index->page;
    index->spare = index->suffixes + index->page;
    index->counts = index->spare + index->page;
    index->starts = index->counts + counts;
}

void mummer_index_close(struct mummer_index *index) {
    ant_free(index->keys);
}

static uint32_t key_at(const uint8_t *codes, size_t depth) {
    uint32_t key = 0;
    for (const uint8_t *end = codes + depth; codes < end; codes++) {
        if (*codes >= MUMMER_OTHER)
            return NO_KEY;
        key = key << 2 | *codes;
    }
    return key;
}

/* Takes the samples at `places` from `spare` to `suffixes`. */
static void sort_part(const struct mummer_index *index, struct range values, struct range places) {
    const uint32_t *keys = index->keys;
    const uint32_t *spare = index->spare;
    uint32_t *starts = index->starts;
    unsigned shift = mummer_index_shift(index);

    __builtin_memset(starts + values.first, 0, extent_of(values) * sizeof *starts);
    for (size_t i = places.first; i < places.end; i++)
        starts[keys[spare[i]] >> shift]++;
    uint32_t end = (uint32_t)places.first;
    for (size_t value = values.first; value < values.end; value++)
        starts[value] = end += starts[value];
    for (size_t i = places.first; i < places.end; i++)
        index->suffixes[--starts[keys[spare[i]] >> shift]] = spare[i];
}

void mummer_index_build(const struct mummer_index *shared, size_t first_sample) {
    const struct mummer_index index = *shared;
    size_t harts = ant_cluster_harts(ant_cluster());
    size_t rank = ant_hart_in_cluster();
    struct range mine = hart_share(smaller(index.page, index.samples - first_sample));
    unsigned part_bits = (unsigned)smaller(index.bits, PART_BITS);
    unsigned shift = 2 * (unsigned)index.depth - part_bits;
    size_t parts = (size_t)1 << part_bits;
    size_t values = (size_t)1 << (index.bits - part_bits); /* of a part */

    ant_cluster_barrier();
    uint32_t *counts = __builtin_memset(index.counts + rank * PARTS, 0, PARTS * sizeof *counts);
    for (size_t i = mine.first; i < mine.end; i++) {
        uint32_t key = key_at(index.reference + (first_sample + i) * index.step, index.depth);
        index.keys[i] = key;
        if (key != NO_KEY)
            counts[key >> shift]++;
    }
    ant_cluster_barrier();

    uint32_t next[PARTS] = {0};
    uint32_t bounds[PARTS + 1] = {0};
    for (size_t part = 0; part < parts; part++) {
        uint32_t sum = bounds[part];
        for (size_t hart = 0; hart < harts; hart++) {
            if (hart == rank)
                next[part] = sum;
            sum += index.counts[hart * PARTS + part];
        }
        bounds[part + 1] = sum;
    }
    for (size_t i = mine.first; i < mine.end; i++)
        if (index.keys[i] != NO_KEY)
            index.spare[next[index.keys[i] >> shift]++] = (uint32_t)i;
    ant_cluster_barrier();

    for (size_t part = rank; part < parts; part += harts)
        sort_part(&index, (struct range){part * values, (part + 1) * values},
                  (struct range){bounds[part], bounds[part + 1]});
    if (rank == 0)
        index.starts[parts * values] = bounds[parts];
    ant_cluster_barrier();
}
