/* Checks that the tour is one and has the length claimed, and then searches for a shorter one.
 * Knowing what to beat, that search needs no order and no messages. */
#include "apps/cap/tsp/tsp.h"

struct rival {
    const int32_t *distances;
    size_t towns;
    int64_t to_beat;
    int32_t least_out_of[TSP_MOST_TOWNS];
};

struct audit {
    struct rival rival;
    ant_atomic_t beaten;
};

static int32_t distance(const struct rival *rival, size_t from, size_t to) {
    return rival->distances[from * rival->towns + to];
}

static int32_t lesser(int32_t a, int32_t b) {
    return a < b ? a : b;
}

/* Any path through these towns is a tree that spans them, and ends with a step to town 0. */
static int64_t least_path_home(const struct rival *rival, const uint8_t *towns, size_t count) {
    uint8_t outside[TSP_MOST_TOWNS];
    int32_t gaps[TSP_MOST_TOWNS];
    int32_t home = INT32_MAX;
    for (size_t i = 0; i < count; i++) {
        outside[i] = towns[i];
        gaps[i] = INT32_MAX;
        home = lesser(home, distance(rival, towns[i], 0));
    }
    int64_t total = home;
    for (size_t joined = towns[0], place = 0; count > 1; joined = outside[place]) {
        outside[place] = outside[--count];
        gaps[place] = gaps[count];
        place = 0;
        for (size_t i = 0; i < count; i++) {
            gaps[i] = lesser(gaps[i], lesser(distance(rival, joined, outside[i]),
                                             distance(rival, outside[i], joined)));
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
 * and be home in less than `allowed`. */
static bool can_beat(const struct rival *rival, uint8_t *tour, size_t left, int64_t allowed) {
    if (!left)
        return distance(rival, tour[0], 0) < allowed;
    int64_t ways_out = 0;
    for (size_t i = 1; i <= left; i++)
        ways_out += rival->least_out_of[tour[i]];
    if (ways_out + rival->least_out_of[tour[0]] >= allowed)
        return false;
    int64_t tree = least_path_home(rival, tour + 1, left);
    int64_t rest = tree > ways_out ? tree : ways_out;

    bool can = false;
    for (size_t i = 1; i <= left && !can; i++) {
        int32_t step = distance(rival, tour[0], tour[i]);
        if (step + rest >= allowed)
            continue;
        swap(tour, 1, i);
        can = can_beat(rival, tour + 1, left - 1, allowed - step);
        swap(tour, 1, i);
    }
    return can;
}

/* The tours whose first step is to that town. */
static void try_first_step(void *argument, size_t index) {
    struct audit *audit = argument;
    struct rival rival = audit->rival;
    uint8_t tour[TSP_MOST_TOWNS];
    for (size_t i = 0; i < TSP_MOST_TOWNS; i++)
        tour[i] = (uint8_t)i;
    swap(tour, 1, index + 1);
    if (can_beat(&rival, tour + 1, rival.towns - 2, rival.to_beat - distance(&rival, 0, tour[1])))
        ant_atomic_store(&audit->beaten, true);
}

static bool is_tour_of_that_length(const struct rival *rival, const int32_t *tour) {
    bool seen[TSP_MOST_TOWNS] = {false};
    int64_t length = 0;
    for (size_t i = rival->towns, next = 0; i--; next = (size_t)tour[i]) {
        size_t town = (size_t)tour[i];
        if (town >= rival->towns || seen[town])
            return false;
        seen[town] = true;
        length += distance(rival, town, next);
    }
    return tour[0] == 0 && length == rival->to_beat;
}

bool tsp_check(const struct tsp *job) {
    size_t towns = (size_t)job->towns;
    struct audit audit = {.rival = {.distances = job->distances, towns, job->length}};
    struct rival *rival = &audit.rival;
    ant_result_integer("length", job->length);
    ant_result_list("tour", job->tour, towns);
    if (!is_tour_of_that_length(rival, job->tour))
        return false;

    for (size_t from = 0; from < towns; from++) {
        rival->least_out_of[from] = INT32_MAX;
        for (size_t to = 0; to < towns; to++)
            if (to != from)
                rival->least_out_of[from] =
                    lesser(rival->least_out_of[from], distance(rival, from, to));
    }
    ant_fork(ANT_ALL_CLUSTERS, try_first_step, &audit, towns - 1);
    return !ant_atomic_load(&audit.beaten);
}
