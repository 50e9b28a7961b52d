#include <math.h>

#include "apps/helpers/random.h"
#include "apps/helpers/scratch.h"
#include "apps/helpers/share.h"
#include "apps/rodinia/hotspot/hotspot.h"

#define SIDES "20 256 384 500 1024 1384"
#define LONGEST_SIDE 1959 /* a longer one is unstable, whatever the other */

/* The chip, in SI units. */
#define WIDTH 0.016
#define THICKNESS 0.0005
#define CONDUCTIVITY 100.0
#define SPECIFIC_HEAT 1.75e6
#define MAX_POWER_DENSITY 3e6
#define PRECISION 0.001 /* what that density adds to a temperature in one step */

enum { NAIVE, GHOST };

static int64_t rows, columns, steps, ghost, seed;
static int variant;
static struct hotspot job;

static const ant_parameter_t parameters[] = {
    {"rows", "of cells", SIDES, .integer = &rows, .min = 1, .max = LONGEST_SIDE},
    {"cols", "of cells", SIDES, .integer = &columns, .min = 1, .max = LONGEST_SIDE},
    {"steps", "in time", "10 32 64 100 200 1000", .integer = &steps, .min = 1, .max = 1e7},
    {"variant", "every step through DRAM, or ghost zones in scratch", "ghost", .choice = &variant,
     .choices = "naive ghost"},
    {"ghost", "the depth of the zones, and so the steps between exchanges", "8 8 8 20",
     .integer = &ghost, .min = 1, .max = 64},
    ANT_SEED_PARAMETER(seed),
    {0},
};

/* A file with a number a line does not give its shape. */
static void shape_list(int64_t cells) {
    bool has_rows = ant_app_given("rows"), has_columns = ant_app_given("cols");
    if (!has_rows)
        rows = has_columns ? cells / columns : lround(sqrt((double)cells));
    if (!has_columns)
        columns = has_rows ? cells / rows : rows;
    if (rows * columns != cells)
        ant_app_refuse("each file has %lld numbers, which do not fill %s: give the grid's rows= or "
                       "cols= in ARGS",
                       (long long)cells, has_rows || has_columns ? "that shape" : "a square");
}

static void read(void) {
    const ant_array_t *start = ant_app_input(0, ANT_F64), *power = ant_app_input(1, ANT_F64);
    if (!start->rows || !start->columns || power->rows != start->rows ||
        power->columns != start->columns)
        ant_app_refuse("the temperatures and the powers must have one shape, and some cells");
    if (start->columns == 1) {
        shape_list((int64_t)start->rows);
        return;
    }
    if ((ant_app_given("rows") && (size_t)rows != start->rows) ||
        (ant_app_given("cols") && (size_t)columns != start->columns))
        ant_app_refuse("the files are tables of %zu x %zu: leave out rows= and cols=", start->rows,
                       start->columns);
    rows = (int64_t)start->rows;
    columns = (int64_t)start->columns;
}

static struct hotspot_physics physics(void) {
    double w = WIDTH / (double)columns, h = WIDTH / (double)rows;
    return (struct hotspot_physics){
        .c = SPECIFIC_HEAT * THICKNESS * w * h / 2,
        .rx = w / (2 * CONDUCTIVITY * THICKNESS * h),
        .ry = h / (2 * CONDUCTIVITY * THICKNESS * w),
        .rz = THICKNESS / (CONDUCTIVITY * w * h),
        .dt = PRECISION * (THICKNESS * SPECIFIC_HEAT / 2) / MAX_POWER_DENSITY,
    };
}

static struct hotspot_weights weights(void) {
    struct hotspot_physics cell = physics();
    double gain = cell.dt / cell.c;
    return (struct hotspot_weights){.self = 1 - gain * (2 / cell.rx + 2 / cell.ry + 1 / cell.rz),
                                    .across = gain / cell.rx,
                                    .down = gain / cell.ry,
                                    .power = gain,
                                    .air = gain * HOTSPOT_AMBIENT / cell.rz};
}

static uint64_t plan(void) {
    if (weights().self < 0)
        ant_app_refuse("a grid of %lld x %lld is unstable: rows^2 + cols^2 must be at most "
                       "3,839,744, as in 1385 x 1385",
                       (long long)rows, (long long)columns);
    return (uint64_t)(rows * columns) * sizeof(double) * (ant_app_input(0, ANT_F64) ? 3 : 5);
}

static void generate_row(void *grids, size_t row) {
    double *start = grids, *power = start + job.rows * job.columns;
    double max = MAX_POWER_DENSITY * WIDTH * WIDTH / (double)(job.rows * job.columns);
    for (size_t i = row * job.columns, end = i + job.columns; i < end; i++) {
        start[i] = 320 + 20 * random_double(seed, 2 * i);
        power[i] = max * random_double(seed, 2 * i + 1);
    }
}

/* Scratch should hold a tile of twice the zone's depth, with its zone. */
static void fit_ghost_zones(void) {
    size_t cells = min_free_scratch() / (HOTSPOT_BUFFERS * sizeof(double));
    for (; ghost > 1; ghost--) {
        size_t side = 4 * smaller((size_t)ghost, (size_t)steps);
        if (smaller(side, (size_t)rows) * smaller(side, (size_t)columns) <= cells)
            return;
    }
}

static void setup(void) {
    if (variant == GHOST && !ant_app_given("ghost"))
        fit_ghost_zones();
    job = (struct hotspot){(size_t)rows, (size_t)columns, (size_t)steps, (size_t)ghost,
                           .weights = weights()};
    size_t cells = job.rows * job.columns;
    job.out = ant_app_alloc(cells, sizeof(double));
    job.spare = ant_app_alloc(cells, sizeof(double));
    if (ant_app_input(0, ANT_F64)) {
        job.start = ant_app_input(0, ANT_F64)->data;
        job.power = ant_app_input(1, ANT_F64)->data;
    } else {
        double *grids = ant_app_alloc(2 * cells, sizeof(double));
        job.start = grids;
        job.power = grids + cells;
        ant_fork(ANT_ALL_CLUSTERS, generate_row, grids, job.rows);
    }
    ant_app_output((ant_array_t){ANT_F64, job.rows, job.columns, job.out});
}

static void run(void) {
    (variant == NAIVE ? hotspot_naive : hotspot_ghost_zones)(&job);
}

static bool check(void) {
    return hotspot_check(&job, physics());
}

ANT_APP(hotspot, .summary = "the temperature of a chip, a stencil with ghost zones",
        .check_summary = "every cell, against the equation as it is written",
        .parameters = parameters, .input = "heat", .output = "heat", .read = read, .plan = plan,
        .setup = setup, .run = run, .check = check);
