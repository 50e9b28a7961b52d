#include "apps/helpers/random.h"
#include "apps/helpers/square.h"
#include "apps/rodinia/gaussian/gaussian.h"

#define LARGEST_N 32768

static int64_t unknowns, seed;
static struct gaussian job;

static const ant_parameter_t parameters[] = {
    {"n", "equations and unknowns", "30 512 1024 2048 4096 8192", .integer = &unknowns, .min = 1,
     .max = LARGEST_N, .from_input = true},
    ANT_SEED_PARAMETER(seed),
    {0},
};

static void read(void) {
    unknowns = square_input_order(LARGEST_N);
}

static uint64_t plan(void) {
    enum { VECTORS = 4 + GAUSSIAN_PROBES }; /* b, x and the check's two */
    uint64_t n = (uint64_t)unknowns, generated = ant_app_input(0, ANT_F64) ? 0 : n;
    return (generated + VECTORS) * n * sizeof(double) + gaussian_workspace_size((size_t)n);
}

/* Row n is b. */
static void generate_row(void *numbers, size_t row) {
    for (size_t column = 0; column < job.n; column++) {
        size_t index = row * job.n + column;
        ((double *)numbers)[index] = 2 * random_double(seed, index) - 1;
    }
}

static void setup(void) {
    size_t n = job.n = (size_t)unknowns;
    if (ant_app_input(0, ANT_F64)) {
        job.a = ant_app_input(0, ANT_F64)->data;
        job.b = ant_app_input(1, ANT_F64)->data;
    } else {
        double *numbers = ant_app_alloc(n + 1, n * sizeof(double));
        ant_fork(ANT_ALL_CLUSTERS, generate_row, numbers, n + 1);
        job.a = numbers;
        job.b = numbers + n * n;
    }
    job.x = ant_app_alloc(n, sizeof(double));
    job.probes = ant_app_alloc(n, GAUSSIAN_PROBES * sizeof(double));
    job.workspace =
        ant_app_alloc((size_t)(gaussian_workspace_size(n) / sizeof(double)), sizeof(double));
    ant_app_output((ant_array_t){ANT_F64, n, 1, job.x});
}

static void run(void) {
    gaussian_run(&job);
}

static bool check(void) {
    return gaussian_check(&job);
}

ANT_APP(gaussian, .summary = "a linear system, by Gaussian elimination with partial pivoting",
        .check_summary = "the residual of every equation", .parameters = parameters,
        .input = "system", .output = "matrix", .read = read, .plan = plan, .setup = setup,
        .run = run, .check = check);
