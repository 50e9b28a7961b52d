#include "apps/rodinia/streamcluster/streamcluster.h"

#include "apps/helpers/random.h"
#include "apps/helpers/share.h"

/* A planted cluster is a cube with this side, somewhere in the unit cube. */
#define SPREAD (1.0 / 16)

static struct streamcluster job;
static int64_t points, planted, seed;

static const ant_parameter_t parameters[] = {
    {"points", "to be clustered", "24 4096 16384 65536 131072 262144", .integer = &points, .min = 1,
     .max = SC_MAX_POINTS, .from_input = true},
    {"dims", "coordinates of a point", "16 32 64 256", .integer = &job.dims, .min = 1,
     .max = SC_MAX_DIMS, .from_input = true},
    {"planted", "clusters among the generated points", "3 10", .integer = &planted, .min = 1,
     .max = SC_MAX_POINTS, .from_input = true},
    {"kmin", "centres at least", "3 10", .integer = &job.kmin, .min = 1, .max = SC_MAX_CENTRES},
    {"kmax", "centres at most", "4 20", .integer = &job.kmax, .min = 1, .max = SC_MAX_CENTRES},
    {"chunk", "points that are clustered at a time", "12 2048", .integer = &job.chunk, .min = 2,
     .max = SC_MAX_POINTS},
    ANT_SEED_PARAMETER(seed),
    {0},
};

static void read(void) {
    const ant_array_t *given = ant_app_input(0, ANT_F64);
    if (!given->rows || given->rows > SC_MAX_POINTS || !given->columns ||
        given->columns > SC_MAX_DIMS)
        ant_app_refuse("the input has %lu points of %lu coordinates; the most is %d of %d",
                       (unsigned long)given->rows, (unsigned long)given->columns, SC_MAX_POINTS,
                       SC_MAX_DIMS);
    points = (int64_t)given->rows;
    job.dims = (int64_t)given->columns;
    planted = 0;
}

static size_t longest_list(void) {
    return divide_up((size_t)points, (size_t)job.chunk) * (size_t)job.kmax;
}

static uint64_t plan(void) {
    if (job.kmin > job.kmax)
        ant_app_refuse("kmin=%lld is more than kmax=%lld", (long long)job.kmin,
                       (long long)job.kmax);
    if (job.chunk < 2 * job.kmax)
        ant_app_refuse("chunk=%lld must be at least twice kmax=%lld", (long long)job.chunk,
                       (long long)job.kmax);
    uint64_t row = (uint64_t)job.dims * sizeof(double);
    return (uint64_t)points * ((planted ? row : 0) + sizeof *job.labels + sizeof(double)) +
           2 * (row + sizeof(struct sc_origin)) * longest_list() +
           sc_spare_bytes(smaller((size_t)job.chunk, (size_t)points));
}

static void plant(void *unused, size_t point) {
    (void)unused;
    uint64_t dims = (uint64_t)job.dims;
    uint64_t corner = (uint64_t)(points + (int64_t)point % planted) * dims;
    double *row = job.input.coordinates + point * (size_t)dims;
    for (size_t d = 0; d < dims; d++)
        row[d] = random_double(seed, corner + d) + SPREAD * random_double(seed, point * dims + d);
}

static void inspect(void *unused, size_t point) {
    (void)unused;
    const double *row = job.input.coordinates + point * (size_t)job.dims;
    for (size_t d = 0; d < (size_t)job.dims; d++)
        if (!(__builtin_fabs(row[d]) <= SC_LARGEST))
            ant_app_refuse("point %lu has a coordinate beyond %g", (unsigned long)point + 1,
                           SC_LARGEST);
}

static void setup(void) {
    const ant_array_t *given = ant_app_input(0, ANT_F64);
    size_t count = (size_t)points;
    size_t row = (size_t)job.dims * sizeof(double);
    job.input = (struct sc_list){given ? given->data : ant_app_alloc(count, row), NULL, count};
    for (size_t i = 0; i < 2; i++) {
        job.spare[i].coordinates = ant_app_alloc(longest_list(), row);
        job.spare[i].origins = ant_app_alloc(longest_list(), sizeof(struct sc_origin));
    }
    job.labels = ant_app_alloc(count, sizeof *job.labels);
    ant_fork(ANT_ALL_CLUSTERS, given ? inspect : plant, NULL, count);
    ant_app_output((ant_array_t){ANT_U32, count, 1, job.labels});
}

static void run(void) {
    sc_run(&job);
}

static bool check(void) {
    return sc_check(&job, (size_t)planted);
}

ANT_APP(streamcluster, .summary = "online k-median clustering, by facility location",
        .check_summary = "k is in range, every label is nearest, and planted clusters stay apart",
        .parameters = parameters, .input = "points", .output = "integers", .read = read,
        .plan = plan, .setup = setup, .run = run, .check = check);
