/* Each cluster builds the index for itself, a page at a time. Each hart looks up every place in its
 * share of the queries, and extends the hits both ways. The letters come through the cache. */
#include "apps/rodinia/mummer/index.h"

enum { MATCHES_PER_BATCH = 32 };

struct search {
    struct mummer *job;
    struct mummer_index index;
    struct mummer_match batch[MATCHES_PER_BATCH];
    size_t batched;
};

static void flush_matches(struct search *search) {
    struct mummer *job = search->job;
    size_t place = ant_atomic_add(job->found, search->batched);
    if (place + search->batched > (size_t)job->max_matches)
        ant_app_refuse("there are more than %lld matches; raise max_matches or min_length",
                       (long long)job->max_matches);
    ant_dma_copy(job->matches + place, search->batch, search->batched * sizeof *search->batch);
    search->batched = 0;
}

/* A long match holds several samples, and belongs to the first. */
static void extend(struct search *search, const uint8_t *query, size_t sample) {
    const struct mummer *job = search->job;
    size_t step = search->index.step;
    const uint8_t *reference = search->index.reference + sample * step;
    const uint8_t *sample_before = query - smaller(step, (size_t)(query - job->queries.codes));
    const uint8_t *end = query + search->index.depth;
    const uint8_t *reference_end = reference + search->index.depth;

    for (; query[-1] == reference[-1] && query[-1] < MUMMER_OTHER; reference--)
        if (--query == sample_before)
            return;
    while (*end == *reference_end++ && *end < MUMMER_OTHER)
        end++;
    if (end - query < job->min_length)
        return;
    search->batch[search->batched++] = (struct mummer_match){
        (uint32_t)(query - job->queries.codes), (uint32_t)(reference - search->index.reference),
        (uint32_t)(end - query)};
    if (search->batched == MATCHES_PER_BATCH)
        flush_matches(search);
}

/* Looks up the keys that lie wholly from `at` to before `end`. */
static void scan(struct search *search, const uint8_t *at, const uint8_t *end,
                 size_t first_sample) {
    const struct mummer_index index = search->index;
    size_t shift = mummer_index_shift(&index);
    size_t mask = ((size_t)1 << 2 * index.depth) - 1;
    size_t key = 0;
    const uint8_t *whole = at + index.depth; /* from here on, the key has only bases */

    while (at < end) {
        size_t code = *at++;
        key = (key << 2 | code) & mask;
        if (__builtin_expect(code >= MUMMER_OTHER, 0))
            whole = at + index.depth;
        if (__builtin_expect(at < whole, 0))
            continue;
        const uint32_t *starts = index.starts + (key >> shift);
        for (size_t i = starts[0], last = starts[1]; i < last; i++)
            if (__builtin_expect(index.keys[index.suffixes[i]] == key, 0))
                extend(search, at - index.depth, first_sample + index.suffixes[i]);
    }
}

static void search_on_hart(void *pattern) {
    struct search search = *(const struct search *)pattern;
    struct mummer_text queries = search.job->queries;
    struct range mine = share_of(queries.size, ant_hart(), 1, ant_harts());
    size_t end = smaller(mine.end + search.index.depth - 1, queries.size);

    for (size_t first = 0; first < search.index.samples; first += search.index.page) {
        mummer_index_build(&search.index, first);
        scan(&search, queries.codes + mine.first, queries.codes + end, first);
    }
    flush_matches(&search);
}

static void search_on_cluster(void *job) {
    struct search pattern = {.job = job};
    mummer_index_open(&pattern.index, job);
    ant_on_cluster(search_on_hart, &pattern);
    mummer_index_close(&pattern.index);
}

void mummer_run(struct mummer *job) {
    ant_atomic_store(job->found, 0);
    ant_on_clusters(search_on_cluster, job);
}
