/* Checks that the tour is one and has the length claimed, and then searches for a shorter one.
 * That search starts with the final bound, so it needs no order and no messages. */
#include "apps/cap/tsp/tsp.h"
#include "apps/helpers/reduce.h"

struct bound {
    const int32_t *distances;
    size_t towns;
    int64_t length;
    int32_t min_out_of[TSP_MAX_TOWNS];
};

static int32_t distance(const struct bound *bound, size_t from, size_t to) {
    return bound->distances[from * bound->towns + to];
}

static int32_t lesser(int32_t a, int32_t b) {
    return a < b ? a : b;
}

/* Any path through these towns is a tree that spans them, and ends with a step to town 0. */
static int64_t spanning_tree_bound(const struct bound *bound, const uint8_t *towns, size_t count) {
    uint8_t outside[TSP_MAX_TOWNS];
    int32_t gaps[TSP_MAX_TOWNS];
    int32_t home = INT32_MAX;
    for (size_t i = 0; i < count; i++) {
        outside[i] = towns[i];
        gaps[i] = INT32_MAX;
        home = lesser(home, distance(bound, towns[i], 0));
    }
    int64_t total = home;
    for (size_t joined = towns[0], place = 0; count > 1; joined = outside[place]) {
        outside[place] = outside[--count];
        gaps[place] = gaps[count];
        place = 0;
        for (size_t i = 0; i < count; i++) {
            gaps[i] = lesser(gaps[i], lesser(distance(bound, joined, outside[i]),
                                             distance(bound, outside[i], joined)));
            place = gaps[i] < gaps[place] ? i : place;
        }
        total += gaps[place];
    }
    return total;
}

static void swap(uint8_t *towns, size_t a, size_t b) {
    uint8_t town = towns[a];
    towns[a] = towns[b];
    towns[b] = town;
}

/* Whether a path that has reached tour[0] can go through the next `left` towns, in some order,
 * and return to town 0 in less than `allowed`. */
static bool has_shorter_tour(const struct bound *bound, uint8_t *tour, size_t left,
                             int64_t allowed) {
    if (!left)
        return distance(bound, tour[0], 0) < allowed;
    int64_t min_out_sum = 0;
    for (size_t i = 1; i <= left; i++)
        min_out_sum += bound->min_out_of[tour[i]];
    if (min_out_sum + bound->min_out_of[tour[0]] >= allowed)
        return false;
    int64_t tree = spanning_tree_bound(bound, tour + 1, left);
    int64_t rest = tree > min_out_sum ? tree : min_out_sum;

    bool can = false;
    for (size_t i = 1; i <= left && !can; i++) {
        int32_t step = distance(bound, tour[0], tour[i]);
        if (step + rest >= allowed)
            continue;
        swap(tour, 1, i);
        can = has_shorter_tour(bound, tour + 1, left - 1, allowed - step);
        swap(tour, 1, i);
    }
    return can;
}

/* Among the tours whose first step is to that town. */
static bool none_is_shorter(const void *context, size_t index) {
    struct bound bound = *(const struct bound *)context;
    uint8_t tour[TSP_MAX_TOWNS];
    for (size_t i = 0; i < TSP_MAX_TOWNS; i++)
        tour[i] = (uint8_t)i;
    swap(tour, 1, index + 1);
    return !has_shorter_tour(&bound, tour + 1, bound.towns - 2,
                             bound.length - distance(&bound, 0, tour[1]));
}

static bool is_tour_of_that_length(const struct bound *bound, const int32_t *tour) {
    bool seen[TSP_MAX_TOWNS] = {false};
    int64_t sum = 0;
    for (size_t i = bound->towns, next = 0; i--; next = (size_t)tour[i]) {
        size_t town = (size_t)tour[i];
        if (town >= bound->towns || seen[town])
            return false;
        seen[town] = true;
        sum += distance(bound, town, next);
    }
    return tour[0] == 0 && sum == bound->length;
}

bool tsp_check(const struct tsp *job) {
    size_t towns = (size_t)job->towns;
    struct bound *bound = &(struct bound){.distances = job->distances, towns, job->length};
    ant_result_integer("length", job->length);
    ant_result_list("tour", job->tour, towns);
    if (!is_tour_of_that_length(bound, job->tour))
        return false;

    for (size_t from = 0; from < towns; from++) {
        bound->min_out_of[from] = INT32_MAX;
        for (size_t to = 0; to < towns; to++)
            if (to != from)
                bound->min_out_of[from] =
                    lesser(bound->min_out_of[from], distance(bound, from, to));
    }
    return parallel_all(none_is_shorter, bound, towns - 1);
}
