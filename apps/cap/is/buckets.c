/* Gives each bucket to a hart, to a cluster or to the whole chip, by its size. */
#include "apps/cap/is/sorter.h"

/* With fewer keys than these, more harts would not be faster. */
enum { ENOUGH_FOR_PER_CLUSTER = 512, ENOUGH_FOR_THE_CHIP = 8192, NARROWEST_DIGIT = 4 };

/* Assigns the buckets of more than `above` and at most `max` keys to harts or clusters in turn. */
struct round_robin {
    size_t above, max;
    size_t takers;
    size_t skip; /* so many go to others before the next comes here */
    size_t next;
    size_t largest; /* of all that it has passed, assigned or not */
};

static struct span bucket_at(const struct sorter *sorter, size_t bucket) {
    return (struct span){sorter->starts[bucket], sorter->starts[bucket + 1]};
}

static bool next_bucket(const struct sorter *sorter, struct round_robin *round_robin,
                        size_t *bucket) {
    struct round_robin now = *round_robin;
    bool found = false;
    for (size_t end = values_of(sorter->digit); now.next < end && !found; now.next++) {
        size_t count = length_of(bucket_at(sorter, now.next));
        now.largest = larger(now.largest, count);
        found = count > now.above && count <= now.max && now.skip-- == 0;
    }
    now.skip = now.takers - 1;
    *bucket = now.next - 1;
    *round_robin = now;
    return found;
}

/* The fewest passes that cover `bits`, as long as a hart has no more counters than twice its
 * keys. */
static struct digit lowest_digit(const struct team *team, size_t count, unsigned bits) {
    size_t widest = larger(bit_length(count / team->size), NARROWEST_DIGIT);
    size_t passes = larger(divide_up(bits, smaller(widest, team->max_bits)), 1);
    return (struct digit){0, (unsigned)divide_up(bits, passes)};
}

/* Each hart of the team fetches from its share of the runs. */
static void fetch_bucket(const struct sorter *sorter, const struct team *team, size_t bucket,
                         uint32_t *to) {
    struct range runs = team_share(team, sorter->runs);
    if (team->size > 1)
        to += team_sum_before(team, is_gather_count(sorter, bucket, runs));
    is_gather_start(sorter, bucket, runs, to);
}

/* Sorts by the bits below the bucket's own, lowest digit first. The last bucket leaves while this
 * one is first counted, and then the next arrives. */
static void sort_in_scratch(const struct sorter *sorter, struct team team,
                            struct round_robin *round_robin) {
    unsigned bits = sorter->digit.shift;
    ant_dma_t store = {0};
    size_t bucket;
    bool more = next_bucket(sorter, round_robin, &bucket);
    if (more)
        fetch_bucket(sorter, &team, bucket, team.keys);

    while (more) {
        struct span span = bucket_at(sorter, bucket);
        size_t count = length_of(span);
        struct digit digit = lowest_digit(&team, count, bits);
        more = next_bucket(sorter, round_robin, &bucket);
        is_gather_wait(sorter);
        team_barrier(&team);
        is_radix_count(&team, count, digit);

        ant_dma_wait(&store);
        if (more)
            fetch_bucket(sorter, &team, bucket, team.in_flight);
        is_radix_move(&team, count, digit);
        while ((digit.shift += digit.bits) < bits) {
            is_radix_count(&team, count, digit);
            is_radix_move(&team, count, digit);
        }

        if (team.rank == 0)
            ant_dma_start(&store, sorter->job.sorted + span.first, team.keys,
                          count * sizeof *team.keys);
        team_swap_buffers(&team);
    }
    ant_dma_wait(&store);
}

/* Copies each bucket of more than `above` keys to its place as it is: one hart of every cluster
 * brings the pieces of that cluster's runs. Unless its keys are all equal, it is divided later. */
static void defer_large(struct sorter *sorter, size_t above) {
    const struct team *team = &sorter->together;
    struct range runs = cluster_share(sorter->runs, ant_cluster());
    struct round_robin round_robin = {.above = above, .max = SIZE_MAX, .takers = 1};
    size_t bucket;
    for (size_t turn = 0; next_bucket(sorter, &round_robin, &bucket); turn++) {
        struct span span = bucket_at(sorter, bucket);
        if (turn % team->size == team->rank) {
            size_t before = is_gather_count(sorter, bucket, (struct range){0, runs.first});
            is_gather_start(sorter, bucket, runs, sorter->job.sorted + span.first + before);
        }
        if (sorter->digit.shift == 0)
            continue;
        if (turn % ant_harts() == ant_hart())
            ant_dma_copy(&sorter->pending[sorter->pending_count], &span, sizeof span);
        sorter->pending_count++;
    }
    is_gather_wait(sorter);
}

void is_sort_buckets(struct sorter *sorter) {
    /* Even if it fits, no team gets a bucket that is far beyond its part of the work. */
    size_t for_hart =
        smaller(sorter->hart_capacity,
                larger(length_of(sorter->span) / ant_harts(), ENOUGH_FOR_PER_CLUSTER / 4) * 4);
    size_t for_cluster = smaller(sorter->cluster_capacity,
                                 larger(sorter->job.count / ant_clusters(), ENOUGH_FOR_THE_CHIP));
    for_hart = smaller(for_hart, for_cluster);

    struct round_robin small = {.max = for_hart, .takers = ant_harts(), .skip = ant_hart()};
    sort_in_scratch(sorter, sorter->alone, &small);

    if (small.largest > for_hart) {
        struct round_robin large = {for_hart, for_cluster, ant_clusters(), .skip = ant_cluster()};
        ant_cluster_barrier(); /* the two teams' buffers are the same memory */
        sort_in_scratch(sorter, sorter->together, &large);
    }
    if (small.largest > for_cluster)
        defer_large(sorter, for_cluster);
}
