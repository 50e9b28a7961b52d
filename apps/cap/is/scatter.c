/* Cuts a span into runs that fit in scratch, and orders each run by bucket.
 *
 * A key's bucket is given by the highest bits in which the span's keys differ. Finding those would
 * take another pass over DRAM, so they are guessed from a sample. The scatter sees every key, and
 * is done again if the guess was wrong. */
#include "apps/cap/is/sorter.h"

enum { SAMPLES = 32, SMALLEST_BUCKET = 512 };

static void combine_or(void *into, const void *from, size_t count) {
    for (size_t i = 0; i < count; i++)
        ((size_t *)into)[i] |= ((const size_t *)from)[i];
}

static void combine_add(void *into, const void *from, size_t count) {
#pragma GCC unroll 16
    for (size_t i = 0; i < count; i++)
        ((uint32_t *)into)[i] += ((const uint32_t *)from)[i];
}

/* The bits in which any of these keys differs from `reference`. */
static uint32_t differences(const uint32_t *keys, struct range share, uint32_t reference) {
    uint32_t bits = 0;
#pragma GCC unroll 16
    for (size_t i = share.first; i < share.end; i++)
        bits |= keys[i] ^ reference;
    return bits;
}

/* The length of the longest `bits` that any hart of the chip brings. */
static unsigned longest(const struct team *team, uint32_t bits) {
    team->words[team->rank] = bits;
    team_barrier(team);
    if (team->rank == 0) {
        for (unsigned rank = 1; rank < team->size; rank++)
            team->words[0] |= team->words[rank];
        ant_reduce_all(team->words, 1, sizeof *team->words, combine_or);
    }
    team_barrier(team);
    unsigned length = bit_length(team->words[0]);
    team_barrier(team);
    return length;
}

/* Fetches the span's last key, as the reference, and evenly spaced ones from the cluster's share.
 */
static uint32_t sample(const struct sorter *sorter, const uint32_t *from, uint32_t *reference) {
    const struct team *team = &sorter->together;
    struct range share = cluster_share(length_of(sorter->span), ant_cluster());
    size_t count = smaller(extent_of(share), SAMPLES);
    if (team->rank == 0) {
        size_t step = (extent_of(share)) / larger(count, 1);
        ant_dma_copy(&team->keys[count], from + sorter->span.end - 1, sizeof *from);
        ant_dma_copy_strided(team->keys, sizeof *from, from + sorter->span.first + share.first,
                             step * sizeof *from, sizeof *from, count);
    }
    team_barrier(team);
    *reference = team->keys[count];
    return differences(team->keys, team_share(team, count), *reference);
}

/* As many buckets as pay: then they are most likely to fit a hart, and have fewest bits left. */
static struct digit choose_digit(const struct sorter *sorter, unsigned key_bits) {
    size_t count = length_of(sorter->span);
    size_t buckets = smaller(count / sorter->runs / IS_SHORTEST_PIECE,
                             larger(count / SMALLEST_BUCKET, 2 * (size_t)ant_harts()));
    size_t bits = smaller(bit_length(larger(buckets, 2)) - 1, sorter->together.max_bits);
    bits = smaller(bits, key_bits);
    return (struct digit){key_bits - (unsigned)bits, (unsigned)bits};
}

static struct span run_at(const struct sorter *sorter, size_t run) {
    struct range keys = share_of(length_of(sorter->span), run, 1, sorter->runs);
    return (struct span){sorter->span.first + (uint32_t)keys.first,
                         sorter->span.first + (uint32_t)keys.end};
}

static void fetch_run(ant_dma_t *fetch, uint32_t *to, const uint32_t *from, struct span run) {
    ant_dma_start(fetch, to, from + run.first, length_of(run) * sizeof *from);
}

/* Fills the row of the run that was just ordered, and adds its buckets' ends to `starts`. */
static void record_buckets(const struct sorter *sorter, struct span run) {
    const struct team *team = &sorter->together;
    struct range buckets = team_share(team, values_of(sorter->digit));
    if (team->rank == 0)
        sorter->row[0] = run.first;
    for (size_t bucket = buckets.first; bucket < buckets.end; bucket++) {
        uint32_t end = (uint32_t)radix_end_of(team, bucket);
        sorter->row[bucket + 1] = run.first + end;
        sorter->starts[bucket + 1] += end;
    }
    team_barrier(team);
}

/* The last run leaves while this one is counted, and the next arrives while this one is moved.
 * Returns the bits in which the hart's keys differed from `reference`. */
static uint32_t scatter_runs(struct sorter *sorter, const uint32_t *from, uint32_t reference) {
    struct team *team = &sorter->together;
    struct range runs = cluster_share(sorter->runs, ant_cluster());
    size_t width = values_of(sorter->digit) + 1;
    bool leads = team->rank == 0;
    ant_dma_t fetch = {0}, store = {0}, store_row = {0};
    uint32_t differing = 0;

    if (leads && runs.first < runs.end)
        fetch_run(&fetch, team->keys, from, run_at(sorter, runs.first));
    struct range buckets = team_share(team, width);
    for (size_t bucket = buckets.first; bucket < buckets.end; bucket++)
        sorter->starts[bucket] = ant_cluster() == 0 ? sorter->span.first : 0;

    for (size_t index = runs.first; index < runs.end; index++) {
        struct span run = run_at(sorter, index);
        ant_dma_wait(&fetch);
        team_barrier(team);
        differing |= differences(team->keys, team_share(team, length_of(run)), reference);
        is_radix_count(team, length_of(run), sorter->digit);

        ant_dma_wait(&store);
        ant_dma_wait(&store_row);
        if (leads && index + 1 < runs.end)
            fetch_run(&fetch, team->in_flight, from, run_at(sorter, index + 1));
        is_radix_move(team, length_of(run), sorter->digit);
        record_buckets(sorter, run);

        if (leads) {
            ant_dma_start(&store, sorter->job.keys + run.first, team->keys,
                          length_of(run) * sizeof *from);
            ant_dma_start(&store_row, sorter->table + index * width, sorter->row,
                          width * sizeof *sorter->row);
        }
        team_swap_buffers(team);
    }

    /* A bucket starts after the lower buckets' keys of all runs. */
    team_barrier(team);
    if (leads)
        ant_reduce_all(sorter->starts, width, sizeof *sorter->starts, combine_add);
    ant_dma_wait(&store);
    ant_dma_wait(&store_row);
    return differing;
}

void is_scatter(struct sorter *sorter, const uint32_t *from) {
    size_t min_runs = divide_up(length_of(sorter->span), sorter->cluster_capacity);
    sorter->runs = round_up(min_runs, ant_clusters());

    uint32_t reference;
    unsigned guess;
    unsigned key_bits = longest(&sorter->together, sample(sorter, from, &reference));
    do {
        guess = key_bits;
        sorter->digit = choose_digit(sorter, guess);
        /* No hart comes back from this before all runs are in DRAM. */
        key_bits = longest(&sorter->together, scatter_runs(sorter, from, reference));
    } while (key_bits > guess);
}
