#include "apps/parboil/spmv/spmv.h"

#include "apps/helpers/random.h"
#include "apps/helpers/share.h"

static struct spmv job;
static double density;
static int64_t seed;

static const ant_parameter_t parameters[] = {
    {"rows", "and as many columns", "128 8192 16384 32768 65536 131072", .integer = &job.a.rows,
     .min = 1, .max = SPARSE_MAX_ROWS, .from_input = true},
    {"density", "the share of the places that hold an entry", "0.05 0.01", .real = &density,
     .max = 1, .from_input = true},
    ANT_SEED_PARAMETER(seed),
    {0},
};

static const ant_array_t *given_values(void) {
    return ant_app_input(SPARSE_ARRAYS, ANT_F64);
}

static void read(void) {
    sparse_read(&job.a);
    if (given_values()->rows != (size_t)job.a.entries || given_values()->columns != 1)
        ant_app_refuse("the input must have a value for each entry");
    density = (double)job.a.entries / (double)(job.a.rows * job.a.columns);
}

static uint64_t plan(void) {
    uint64_t generated = 0;
    if (!given_values()) {
        job.a.columns = job.a.rows;
        job.a.entries = (int64_t)(2 * density * (double)(job.a.rows * job.a.rows) + 1) / 2;
        generated = (uint64_t)job.a.entries;
    }
    return sparse_plan(&job.a) + (generated + job.a.rows + job.a.columns) * sizeof(double);
}

/* The rows share the entries evenly. A row is cut into equal parts, with an entry in each. */
static void generate(size_t row) {
    struct range entries = share_of((size_t)job.a.entries, row, 1, (size_t)job.a.rows);
    job.a.starts[row] = (uint32_t)entries.first;
    for (size_t i = entries.first; i < entries.end; i++) {
        struct range part =
            share_of((size_t)job.a.columns, i - entries.first, 1, extent_of(entries));
        uint64_t draw = ant_random((uint64_t)seed, 2 * (uint64_t)i);
        job.a.indices[i] = (uint32_t)(part.first + draw % extent_of(part));
        job.values[i] = random_double(seed, 2 * (uint64_t)i + 1);
    }
}

static void fill_x(void *unused) {
    (void)unused;
    struct range mine = share_of((size_t)job.a.columns, ant_hart(), 1, ant_harts());
    for (size_t j = mine.first; j < mine.end; j++)
        job.x[j] = (double)(1 + j % 7);
}

static void setup(void) {
    const ant_array_t *given = given_values();
    job.values = given ? given->data : ant_app_alloc((size_t)job.a.entries, sizeof(double));
    job.x = ant_app_alloc((size_t)job.a.columns, sizeof(double));
    job.y = ant_app_alloc((size_t)job.a.rows, sizeof(double));
    sparse_setup(&job.a, generate);
    ant_on_all(fill_x, NULL);
    ant_app_output((ant_array_t){ANT_F64, (size_t)job.a.rows, 1, job.y});
}

static void run(void) {
    spmv_run(&job);
}

static bool check(void) {
    return spmv_check(&job);
}

ANT_APP(spmv, .summary = "a sparse matrix times a vector, a gather",
        .check_summary = "every row against a plain version, exactly", .parameters = parameters,
        .input = "sparse", .output = "matrix", .read = read, .plan = plan, .setup = setup,
        .run = run, .check = check);
