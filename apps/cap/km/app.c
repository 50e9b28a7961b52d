#include "apps/cap/km/km.h"

#include "apps/cap/km/nearest.h"
#include "apps/helpers/share.h"

enum { DRAWS_PER_TASK = 512 };

static struct km job;

static const ant_parameter_t parameters[] = {
    {"points", "to be clustered", "128 4096 8192 16384 32768 65536", .integer = &job.points,
     .min = 1, .max = KM_MAX_POINTS, .from_input = true},
    {"k", "centres; needed with INPUT", "4 256 512 512 1024", .integer = &job.k, .min = 1,
     .max = KM_MAX_POINTS},
    {"dims", "coordinates of a point", "16", .integer = &job.dims, .min = 1, .max = KM_MAX_DIMS,
     .from_input = true},
    ANT_SEED_PARAMETER(job.seed),
    {0},
};

static void read(void) {
    const ant_array_t *given = ant_app_input(0, ANT_F64);
    if (!given->rows || given->rows > KM_MAX_POINTS)
        ant_app_refuse("the input has %lu points; it must have 1 to %d", (unsigned long)given->rows,
                       KM_MAX_POINTS);
    if (!given->columns || given->columns > KM_MAX_DIMS)
        ant_app_refuse("a point has %lu coordinates; it must have 1 to %d",
                       (unsigned long)given->columns, KM_MAX_DIMS);
    if (!ant_app_given("k"))
        ant_app_refuse("with INPUT, k must be given: ARGS=\"k=3\", say");
    job.points = (int64_t)given->rows;
    job.dims = (int64_t)given->columns;
}

static uint64_t plan(void) {
    if (job.k > job.points)
        ant_app_refuse("k=%lld is more than the number of points, %lld", (long long)job.k,
                       (long long)job.points);
    uint64_t generated = ant_app_input(0, ANT_F64) ? 0 : (uint64_t)job.dims * sizeof(double);
    return (uint64_t)job.points * (generated + sizeof *job.labels + sizeof *job.distances) +
           (uint64_t)job.k * km_centre_size((size_t)job.dims);
}

static size_t draws(void) {
    return (size_t)job.points * (size_t)job.dims;
}

static void generate(void *unused, size_t task) {
    (void)unused;
    size_t end = smaller((task + 1) * DRAWS_PER_TASK, draws());
    for (size_t i = task * DRAWS_PER_TASK; i < end; i++)
        job.coordinates[i] = (uint32_t)(ant_random((uint64_t)job.seed, i) >> 48);
}

static void setup(void) {
    const ant_array_t *given = ant_app_input(0, ANT_F64);
    size_t points = (size_t)job.points;
    size_t dims = (size_t)job.dims;
    job.coordinates = given ? given->data : ant_app_alloc(points, dims * sizeof(double));
    job.centres = ant_app_alloc((size_t)job.k, km_centre_size(dims));
    job.labels = ant_app_alloc(points, sizeof *job.labels);
    job.distances = ant_app_alloc(points, sizeof *job.distances);
    if (!given)
        ant_fork(ANT_ALL_CLUSTERS, generate, NULL, divide_up(draws(), DRAWS_PER_TASK));
    ant_app_output((ant_array_t){ANT_U32, points, 1, job.labels});
}

static void run(void) {
    km_run(&job);
}

static bool check(void) {
    return km_check(&job);
}

ANT_APP(km, .summary = "k-means clustering, a map",
        .check_summary = "every label is the nearest centre, and every centre its points' mean",
        .parameters = parameters, .input = "points", .output = "integers", .read = read,
        .plan = plan, .setup = setup, .run = run, .check = check);
