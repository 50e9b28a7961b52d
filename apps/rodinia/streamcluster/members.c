#include "apps/rodinia/streamcluster/members.h"

#include <string.h>

#include "apps/helpers/collective.h"
#include "apps/rodinia/streamcluster/distance.h"

struct member {
    int64_t cost, candidate_cost;
    uint32_t centre, weight;
};

union distance {
    double real;
    int64_t bits;
};

/* The greatest of something, and the first point that has it. */
struct argmax {
    int64_t value;
    size_t point;
};

struct sc_share {
    struct reader reader;
    struct member *members;
    int64_t *sums;
    struct argmax argmax;
};

static struct sc_share *my_share(const struct sc_members *all) {
    return &all->shares[ant_hart_in_cluster()];
}

/* Sets each member's candidate_cost. Without a scale, it is the bits of the distance, which order
 * as it does. */
static void measure(const struct sc_members *all, struct sc_share *share) {
    struct reader *reader = &share->reader;
    size_t dims = (size_t)all->job.dims;
    double scale = all->scale;
    bool is_scaled = scale > 0;
    struct member *member = share->members;
    for (reader_start(reader); reader_next(reader);)
        for (size_t i = 0, count = extent_of(reader->now); i < count; i += SC_AT_ONCE) {
            double squares[SC_AT_ONCE];
            sc_squares(all->candidate, (const double *)reader->chunk + i * dims, count - i, dims,
                       squares);
            for (size_t j = 0; j < smaller(SC_AT_ONCE, count - i); j++, member++) {
                union distance distance = {__builtin_sqrt(squares[j])};
                member->candidate_cost =
                    is_scaled ? (int64_t)(distance.real * scale) * member->weight : distance.bits;
            }
        }
}

static void add_shares(const struct sc_members *all) {
    size_t harts = ant_cluster_harts(ant_cluster());
    ant_cluster_barrier();
    for (size_t i = ant_hart_in_cluster(); i <= all->k; i += harts) {
        int64_t sum = 0;
        for (size_t hart = 0; hart < harts; hart++)
            sum += all->shares[hart].sums[i];
        all->sums[i] = sum;
    }
}

static void sum_up(struct sc_members *all, ant_fn *on_hart) {
    ant_on_cluster(on_hart, all);
    ant_reduce_all(all->sums, all->k + 1, sizeof *all->sums, add_integers);
}

static void evaluate_on_hart(void *argument) {
    const struct sc_members *all = argument;
    struct sc_share *share = my_share(all);
    int64_t *sums = memset(share->sums, 0, (all->k + 1) * sizeof *sums);
    const struct member *end = share->members + extent_of(share->reader.rows);
    int64_t saved = 0;
    measure(all, share);
    for (const struct member *member = share->members; member < end; member++)
        if (member->candidate_cost < member->cost)
            saved += member->cost - member->candidate_cost;
        else
            sums[member->centre] += member->candidate_cost - member->cost;
    sums[all->k] = saved;
    add_shares(all);
}

static void fetch_candidate(const struct sc_members *all, size_t point) {
    size_t dims = (size_t)all->job.dims;
    ant_dma_copy(all->candidate, all->chunk.coordinates + point * dims, dims * sizeof(double));
}

void sc_members_evaluate(struct sc_members *all, size_t point) {
    fetch_candidate(all, point);
    sum_up(all, evaluate_on_hart);
}

static void move_on_hart(void *argument) {
    const struct sc_members *all = argument;
    const struct sc_share *share = my_share(all);
    for (size_t i = 0; i < extent_of(share->reader.rows); i++) {
        struct member *member = &share->members[i];
        member->centre = all->renumbered[member->centre];
        if (member->centre == SC_CLOSED || member->candidate_cost < member->cost) {
            member->centre = (uint32_t)all->k - 1;
            member->cost = member->candidate_cost;
        }
    }
}

void sc_members_move(struct sc_members *all, size_t k) {
    all->k = k;
    ant_on_cluster(move_on_hart, all);
}

static void weigh_on_hart(void *argument) {
    const struct sc_members *all = argument;
    const struct sc_share *share = my_share(all);
    memset(share->sums, 0, (all->k + 1) * sizeof *share->sums);
    for (size_t i = 0; i < extent_of(share->reader.rows); i++)
        share->sums[share->members[i].centre] += share->members[i].weight;
    add_shares(all);
}

void sc_members_weigh(struct sc_members *all) {
    sum_up(all, weigh_on_hart);
}

static void combine_argmax(void *into, const void *from, size_t count) {
    (void)count;
    struct argmax *best = into;
    const struct argmax *other = from;
    if (other->value > best->value || (other->value == best->value && other->point < best->point))
        *best = *other;
}

static void argmax_on_hart(void *argument) {
    struct sc_share *share = my_share(argument);
    share->argmax = (struct argmax){0};
    for (size_t i = 0; i < extent_of(share->reader.rows); i++)
        if (share->members[i].cost > share->argmax.value)
            share->argmax = (struct argmax){share->members[i].cost, share->reader.rows.first + i};
}

static struct argmax greatest_cost(struct sc_members *all) {
    struct argmax best = {0};
    ant_on_cluster(argmax_on_hart, all);
    for (size_t hart = 0; hart < ant_cluster_harts(ant_cluster()); hart++)
        combine_argmax(&best, &all->shares[hart].argmax, 1);
    ant_reduce_all(&best, 1, sizeof best, combine_argmax);
    return best;
}

size_t sc_members_costliest(struct sc_members *all) {
    return greatest_cost(all).point;
}

/* Leaves each member's distance from the candidate as its cost, unscaled. */
static void open_on_hart(void *argument) {
    const struct sc_members *all = argument;
    struct sc_share *share = my_share(all);
    sc_reader_open(&share->reader, all->chunk.coordinates, all->chunk.count, (size_t)all->job.dims,
                   all->room);
    struct range mine = share->reader.rows;
    for (size_t i = 0; i < extent_of(mine); i++)
        share->members[i] = (struct member){.weight = 1};
    if (all->chunk.origins && extent_of(mine))
        ant_dma_copy_strided(&share->members->weight, sizeof *share->members,
                             &all->chunk.origins[mine.first].weight, sizeof *all->chunk.origins,
                             sizeof share->members->weight, extent_of(mine));
    measure(all, share);
    for (size_t i = 0; i < extent_of(mine); i++)
        share->members[i].cost = share->members[i].candidate_cost;
}

static void scale_on_hart(void *argument) {
    const struct sc_members *all = argument;
    struct sc_share *share = my_share(all);
    measure(all, share);
    share->sums[0] = 0;
    for (size_t i = 0; i < extent_of(share->reader.rows); i++)
        share->sums[0] += share->members[i].cost = share->members[i].candidate_cost;
    add_shares(all);
}

uint64_t sc_spare_bytes(size_t chunk) {
    return ((uint64_t)chunk + ANT_MAX_HARTS) * sizeof(struct member) +
           ANT_MAX_HARTS * ANT_HEAP_OVERHEAD;
}

/* If they would take over half of scratch, they go to DRAM, and are used through the cache. */
static struct member *allocate_members(size_t count) {
    size_t size = count * sizeof(struct member);
    struct member *members =
        size > ant_heap_info(ANT_CLUSTER).available / 2 ? ant_alloc(ANT_DRAM, size) : NULL;
    return members ? members : ant_app_scratch(size);
}

static void allocate(struct sc_members *all) {
    size_t harts = ant_cluster_harts(ant_cluster());
    size_t sums = (size_t)all->job.kmax + 1;
    size_t max = divide_up(all->chunk.count, ant_harts());
    all->shares = ant_app_scratch(harts * sizeof *all->shares);
    all->sums = ant_app_scratch((harts + 1) * sums * sizeof *all->sums);
    all->renumbered = ant_app_scratch(sums * sizeof *all->renumbered);
    all->candidate = ant_app_scratch((size_t)all->job.dims * sizeof(double));
    struct member *members = allocate_members(harts * max);
    for (size_t hart = 0; hart < harts; hart++) {
        all->shares[hart].members = members + hart * max;
        all->shares[hart].sums = all->sums + (hart + 1) * sums;
    }
    all->room = sc_room_per_hart();
}

int64_t sc_members_open(struct sc_members *all) {
    allocate(all);
    fetch_candidate(all, 0);
    all->scale = 0;
    ant_on_cluster(open_on_hart, all);

    /* No distance is above twice the greatest from the first point, so no sum is above 2^59. */
    union distance radius = {.bits = greatest_cost(all).value};
    all->scale = 0x1p58 / (double)all->job.input.count / (radius.real + SC_SMALLEST);
    all->k = 0;
    sum_up(all, scale_on_hart);
    all->k = 1;
    return all->sums[0];
}

void sc_members_close(struct sc_members *all) {
    for (size_t hart = 0; hart < ant_cluster_harts(ant_cluster()); hart++)
        reader_close(&all->shares[hart].reader);
    ant_free(all->shares->members);
    ant_free(all->candidate);
    ant_free(all->renumbered);
    ant_free(all->sums);
    ant_free(all->shares);
}
