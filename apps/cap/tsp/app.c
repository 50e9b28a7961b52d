#include "apps/cap/tsp/tsp.h"

#include <math.h>

static struct tsp job;

static const ant_parameter_t parameters[] = {
    {"towns", "to be visited", "9 14 15 17 19 20", .integer = &job.towns, .min = 1,
     .max = TSP_MAX_TOWNS, .from_input = true},
    {"bound", "on the rest of a tour; mst is the default with INPUT", "cheapest",
     .choice = &job.bound, .choices = "cheapest mst"},
    ANT_SEED_PARAMETER(job.seed),
    {0},
};

static void read(void) {
    const ant_array_t *given = ant_app_input(0, ANT_I32);
    if (given->rows != given->columns)
        ant_app_refuse("the distances are not a square matrix");
    if (!given->rows || given->rows > TSP_MAX_TOWNS)
        ant_app_refuse("the input has %lu towns; the search takes 1 to %d",
                       (unsigned long)given->rows, TSP_MAX_TOWNS);
    job.towns = (int64_t)given->rows;
    if (!ant_app_given("bound"))
        job.bound = TSP_MST;
}

static uint64_t plan(void) {
    return (uint64_t)(job.towns * (job.towns + 1)) * sizeof(int32_t);
}

static int32_t coordinate(size_t town, size_t axis) {
    return (int32_t)(ant_random((uint64_t)job.seed, 2 * town + axis) >> 54);
}

static int32_t generated_distance(size_t from, size_t to) {
    int32_t x = coordinate(from, 0) - coordinate(to, 0);
    int32_t y = coordinate(from, 1) - coordinate(to, 1);
    return (int32_t)floor(sqrt(x * x + y * y) + 0.5);
}

static void setup(void) {
    const ant_array_t *given = ant_app_input(0, ANT_I32);
    size_t towns = (size_t)job.towns;
    job.distances = given ? given->data : ant_app_alloc(towns * towns, sizeof *job.distances);
    for (size_t from = 0; from < towns; from++) {
        for (size_t to = 0; to < towns; to++) {
            int32_t *distance = &job.distances[from * towns + to];
            if (!given)
                *distance = generated_distance(from, to);
            if (*distance < 0)
                ant_app_refuse("the distance from town %u to town %u is negative",
                               (unsigned)from + 1, (unsigned)to + 1);
        }
    }
    job.tour = ant_app_alloc(towns, sizeof *job.tour);
    ant_app_output((ant_array_t){ANT_I32, towns, 1, job.tour});
}

static void run(void) {
    tsp_run(&job);
}

static bool check(void) {
    return tsp_check(&job);
}

ANT_APP(tsp, .summary = "the travelling salesman by branch and bound, a work pool",
        .check_summary = "the tour has that length, and a second search finds none shorter",
        .parameters = parameters, .input = "tsplib", .output = "tour", .read = read, .plan = plan,
        .setup = setup, .run = run, .check = check);
