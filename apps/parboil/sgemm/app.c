#include "apps/helpers/random.h"
#include "apps/parboil/sgemm/sgemm.h"

#define LONGEST_SIDE (1 << 20)

enum { STRIDED, CONTIGUOUS, TILED };

static int64_t m, n, k, seed;
static double alpha, beta;
static int variant;
static struct sgemm job, by_columns;

static const ant_parameter_t parameters[] = {
    {"m", "rows of A and of C", "20 512 768 1024 2048 4096", .integer = &m, .min = 1,
     .max = LONGEST_SIDE, .from_input = true},
    {"n", "rows of B, and columns of C", "18 512 768 1056 2048 4096", .integer = &n, .min = 1,
     .max = LONGEST_SIDE, .from_input = true},
    {"k", "columns of A and of B", "16 512 768 992 2048 4096", .integer = &k, .min = 1,
     .max = LONGEST_SIDE, .from_input = true},
    {"alpha", "the factor of the product", "1", .real = &alpha, .min = -1e9, .max = 1e9},
    {"beta", "the factor of the old C", "0.5", .real = &beta, .min = -1e9, .max = 1e9,
     .from_input = true},
    {"variant", "from DRAM against the layout or along it, or in scratch", "tiled",
     .choice = &variant, .choices = "strided contiguous tiled"},
    ANT_SEED_PARAMETER(seed),
    {0},
};

static int64_t side(size_t length) {
    if (length < 1 || length > LONGEST_SIDE)
        ant_app_refuse("a matrix must have 1 to %d rows and columns, not %zu", LONGEST_SIDE,
                       length);
    return (int64_t)length;
}

static void read(void) {
    const ant_array_t *a = ant_app_input(0, ANT_F32);
    const ant_array_t *b = ant_app_input(1, ANT_F32);
    if (a->columns != b->columns)
        ant_app_refuse("A is %zu x %zu and B is %zu x %zu, but A B^T needs as many columns in both",
                       a->rows, a->columns, b->rows, b->columns);
    m = side(a->rows);
    n = side(b->rows);
    k = side(a->columns);
    beta = 0;
}

static uint64_t plan(void) {
    int copies = !ant_app_input(0, ANT_F32) + (variant == STRIDED);
    uint64_t checker = (uint64_t)(2 * m + k + n) * sizeof(double);
    return (uint64_t)(copies * (m + n) * k + 2 * m * n) * sizeof(float) + checker;
}

struct matrix {
    float *entries;
    size_t rows, columns;
    uint64_t first_draw;
    const float *from;
};

static void generate_row(void *argument, size_t row) {
    const struct matrix matrix = *(struct matrix *)argument;
    for (size_t i = row * matrix.columns, end = i + matrix.columns; i < end; i++)
        matrix.entries[i] = 2 * random_float(seed, matrix.first_draw + i) - 1;
}

static void clear_row(void *argument, size_t row) {
    const struct matrix *matrix = argument;
    __builtin_memset(matrix->entries + row * matrix->columns, 0, matrix->columns * sizeof(float));
}

static void transpose_row(void *argument, size_t row) {
    const struct matrix matrix = *(struct matrix *)argument;
    for (size_t column = 0; column < matrix.columns; column++)
        matrix.entries[row * matrix.columns + column] = matrix.from[column * matrix.rows + row];
}

static const float *make(ant_index_fn *fill_row, struct matrix matrix) {
    matrix.entries = ant_app_alloc(matrix.rows, matrix.columns * sizeof(float));
    ant_fork(ANT_ALL_CLUSTERS, fill_row, &matrix, matrix.rows);
    return matrix.entries;
}

static void setup(void) {
    job = (struct sgemm){(size_t)m, (size_t)n, (size_t)k, .alpha = (float)alpha, (float)beta};
    if (ant_app_input(0, ANT_F32)) {
        job.a = ant_app_input(0, ANT_F32)->data;
        job.b = ant_app_input(1, ANT_F32)->data;
        job.c = make(clear_row, (struct matrix){.rows = job.m, job.n});
    } else {
        job.a = make(generate_row, (struct matrix){.rows = job.m, job.k});
        job.b = make(generate_row, (struct matrix){.rows = job.n, job.k, (uint64_t)(m * k)});
        job.c = make(generate_row, (struct matrix){.rows = job.m, job.n, (uint64_t)((m + n) * k)});
    }
    job.out = ant_app_alloc(job.m, job.n * sizeof(float));
    ant_app_output((ant_array_t){ANT_F32, job.m, job.n, job.out});

    if (variant == STRIDED) { /* the layout of the input is what this variant has wrong */
        by_columns = job;
        by_columns.a = make(transpose_row, (struct matrix){.rows = job.k, job.m, .from = job.a});
        by_columns.b = make(transpose_row, (struct matrix){.rows = job.k, job.n, .from = job.b});
    }
}

static void run(void) {
    if (variant == STRIDED)
        sgemm_strided(&by_columns);
    else if (variant == CONTIGUOUS)
        sgemm_contiguous(&job);
    else
        sgemm_tiled(&job);
}

static bool check(void) {
    return sgemm_check(&job);
}

ANT_APP(sgemm, .summary = "a product of dense matrices, in single precision",
        .check_summary = "every row by Freivalds' test, and the entries that it could miss exactly",
        .parameters = parameters, .input = "matrices", .output = "matrix", .read = read,
        .plan = plan, .setup = setup, .run = run, .check = check);
