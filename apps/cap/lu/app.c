#include "apps/cap/lu/lu.h"
#include "apps/helpers/random.h"
#include "apps/helpers/square.h"

#define LARGEST_N 32768

static int64_t order, seed;
static struct lu job;

static const ant_parameter_t parameters[] = {
    {"n", "rows and columns", "16 512 1024 1536 2048 2560", .integer = &order, .min = 1,
     .max = LARGEST_N, .from_input = true},
    {"variant", "keep in scratch the rows that fit, or none", "resident", .choice = &job.variant,
     .choices = "resident stream"},
    ANT_SEED_PARAMETER(seed),
    {0},
};

static void read(void) {
    order = square_input_order(LARGEST_N);
}

static uint64_t plan(void) {
    enum { VECTORS = 6 + 2 * LU_RANK_TASKS }; /* the pivots, and the check's */
    uint64_t n = (uint64_t)order;
    uint64_t matrices = ant_app_input(0, ANT_F64) ? 1 : 2;
    uint64_t exchange = lu_exchange_size(n, ANT_MAX_HARTS); /* plans are made on one hart */
    return (matrices * n + VECTORS) * n * sizeof(double) + exchange;
}

static void generate_row(void *matrix, size_t row) {
    for (size_t i = row * job.n, end = i + job.n; i < end; i++)
        ((double *)matrix)[i] = 2 * random_double(seed, i) - 1;
}

static void setup(void) {
    const ant_array_t *given = ant_app_input(0, ANT_F64);
    size_t n = job.n = (size_t)order;
    double *matrix = given ? given->data : ant_app_alloc(n * n, sizeof(double));
    job.matrix = matrix;
    job.factors = ant_app_alloc(n * n, sizeof(double));
    job.pivots = ant_app_alloc(n, sizeof *job.pivots);
    job.exchange = ant_app_alloc((size_t)lu_exchange_size(n, ant_clusters()), 1);
    if (!given)
        ant_fork(ANT_ALL_CLUSTERS, generate_row, matrix, n);
    ant_app_output((ant_array_t){ANT_F64, n, n, job.factors});
    ant_app_output((ant_array_t){ANT_U32, n, 2, job.pivots});
}

static void run(void) {
    lu_run(&job);
}

static bool check(void) {
    return lu_check(&job);
}

ANT_APP(lu, .summary = "LU factorisation with complete pivoting",
        .check_summary =
            "every entry by the residual; the choice of pivots against a sample of entries",
        .parameters = parameters, .input = "matrix", .output = "factors", .read = read,
        .plan = plan, .setup = setup, .run = run, .check = check);
