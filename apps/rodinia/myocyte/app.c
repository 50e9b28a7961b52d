#include "apps/rodinia/myocyte/myocyte.h"

#include "apps/helpers/random.h"

#define MAX_CELLS (1 << 20)
#define MIN_FACTOR 0.25
#define MAX_FACTOR 4.0

enum { FACTORS = sizeof(struct myocyte_cell) / sizeof(double) };

static struct myocyte job;

static const ant_parameter_t parameters[] = {
    {"cells", "each with its own conductances", "2 256 1024 4096 8192 16384", .integer = &job.cells,
     .min = 1, .max = MAX_CELLS, .from_input = true},
    {"ms", "to simulate", "4 100 400 1000", .integer = &job.ms, .min = 1, .max = 1e6},
    ANT_SEED_PARAMETER(job.seed),
    {0},
};

static void read(void) {
    const ant_array_t *given = ant_app_input(0, ANT_F64);
    if (given->columns != FACTORS)
        ant_app_refuse("a cell has %lu numbers; it needs 4, the factors on iNa, is, iK1 and ix1",
                       (unsigned long)given->columns);
    if (!given->rows || given->rows > MAX_CELLS)
        ant_app_refuse("the input has %lu cells; it must have 1 to %d", (unsigned long)given->rows,
                       MAX_CELLS);
    job.cells = (int64_t)given->rows;
}

static uint64_t plan(void) {
    uint64_t samples = (uint64_t)(job.ms + 1) * MYOCYTE_STATES * sizeof(float);
    return (uint64_t)job.cells * (samples + sizeof *job.factors + sizeof *job.steps);
}

static void setup(void) {
    const ant_array_t *given = ant_app_input(0, ANT_F64);
    size_t cells = (size_t)job.cells;
    size_t samples = (size_t)job.ms + 1;
    double *factors = given ? given->data : ant_app_alloc(cells, sizeof *job.factors);
    for (size_t i = 0; i < cells * FACTORS; i++) {
        if (!given)
            factors[i] = 0.75 + random_double(job.seed, i) / 2;
        if (!(factors[i] >= MIN_FACTOR && factors[i] <= MAX_FACTOR))
            ant_app_refuse("cell %lu has a factor of %g; it must be from %g to %g",
                           (unsigned long)(i / FACTORS + 1), factors[i], MIN_FACTOR, MAX_FACTOR);
    }
    job.factors = (struct myocyte_cell *)factors;
    job.voltages = ant_app_alloc(cells, samples * sizeof *job.voltages);
    job.others = ant_app_alloc(cells, samples * sizeof *job.others);
    job.steps = ant_app_alloc(cells, sizeof *job.steps);
    ant_app_output((ant_array_t){ANT_F32, cells, samples, job.voltages});
}

static void run(void) {
    myocyte_run(&job);
}

static bool check(void) {
    return myocyte_check(&job);
}

ANT_APP(myocyte, .summary = "heart cells by adaptive Runge-Kutta-Fehlberg, a map",
        .check_summary = "every millisecond again, by the published equations and another method",
        .parameters = parameters, .input = "points", .output = "matrix", .read = read, .plan = plan,
        .setup = setup, .run = run, .check = check);
