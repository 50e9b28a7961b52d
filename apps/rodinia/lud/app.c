#include "apps/helpers/random.h"
#include "apps/helpers/square.h"
#include "apps/rodinia/lud/lud.h"

#define LARGEST_N 32768

static int64_t order, seed;
static struct lud job;

static const ant_parameter_t parameters[] = {
    {"n", "rows and columns", "38 512 1024 2048 4096 8192", .integer = &order, .min = 1,
     .max = LARGEST_N, .from_input = true},
    ANT_SEED_PARAMETER(seed),
    {0},
};

static void read(void) {
    order = square_input_order(LARGEST_N);
}

static uint64_t plan(void) {
    enum { VECTORS = 4 }; /* the order of the pivots, and the check's */
    uint64_t n = (uint64_t)order;
    return ((ant_app_input(0, ANT_F64) ? 1 : 2) * n + VECTORS) * n * sizeof(double);
}

/* The diagonal dominates, so no pivot is small. */
static void generate_row(void *matrix, size_t y) {
    double *row = (double *)matrix + y * job.n;
    for (size_t x = 0; x < job.n; x++)
        row[x] = random_double(seed, y * job.n + x) - 0.5;
    row[y] += (double)job.n;
}

static void setup(void) {
    size_t n = job.n = (size_t)order;
    job.factors = ant_app_alloc(n, n * sizeof(double));
    if (ant_app_input(0, ANT_F64)) {
        job.matrix = ant_app_input(0, ANT_F64)->data;
    } else {
        double *matrix = ant_app_alloc(n, n * sizeof(double));
        ant_fork(ANT_ALL_CLUSTERS, generate_row, matrix, n);
        job.matrix = matrix;
    }

    uint32_t *places = ant_app_alloc(2 * n, sizeof *places); /* the format has each pivot's */
    for (size_t i = 0; i < 2 * n; i++)
        places[i] = (uint32_t)(i / 2);
    ant_app_output((ant_array_t){ANT_F64, n, n, job.factors});
    ant_app_output((ant_array_t){ANT_U32, n, 2, places});
}

static void run(void) {
    lud_run(&job);
}

static bool check(void) {
    return lud_check(&job);
}

ANT_APP(lud, .summary = "blocked LU factorisation, without pivoting",
        .check_summary = "the residual on a random vector", .parameters = parameters,
        .input = "square", .output = "factors", .read = read, .plan = plan, .setup = setup,
        .run = run, .check = check);
