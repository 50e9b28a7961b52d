#include <math.h>

#include "apps/helpers/random.h"
#include "apps/parboil/stencil/jacobi.h"

#define LONGEST_SIDE (1 << 16)

enum { OUTER, TILED };

static int64_t width, height, depth, steps, seed;
static double alpha, beta;
static int variant;
static struct jacobi_step all;
static float *spare;

static const ant_parameter_t parameters[] = {
    {"width", "cells in a row", "12 128 240 480", .integer = &width, .min = 1, .max = LONGEST_SIDE,
     .from_input = true},
    {"height", "rows in a plane", "10 128 240 480", .integer = &height, .min = 1,
     .max = LONGEST_SIDE, .from_input = true},
    {"depth", "planes", "8 64 120 120 240 480", .integer = &depth, .min = 1, .max = LONGEST_SIDE,
     .from_input = true},
    {"steps", "of Jacobi's method", "2 8 10", .integer = &steps, .min = 1, .max = 1e6},
    {"alpha", "the weight of a cell", "0.4", .real = &alpha, .min = -1, .max = 1},
    {"beta", "the weight of each neighbour", "0.1", .real = &beta, .min = -1, .max = 1},
    {"variant", "only the outer loop in parallel, or tiles in scratch", "tiled", .choice = &variant,
     .choices = "outer tiled"},
    ANT_SEED_PARAMETER(seed),
    {0},
};

static int64_t side(size_t length) {
    if (length < 1 || length > LONGEST_SIDE)
        ant_app_refuse("the grid must have 1 to %d cells a side, not %zu", LONGEST_SIDE, length);
    return (int64_t)length;
}

/* The first array has the rows of all planes. The second is empty, and has a row a plane. */
static void read(void) {
    const ant_array_t *cells = ant_app_input(0, ANT_F32);
    size_t planes = ant_app_input(1, ANT_U8)->rows;
    depth = side(planes);
    if (cells->rows % planes)
        ant_app_refuse("the input's %zu rows do not make %zu planes", cells->rows, planes);
    height = side(cells->rows / planes);
    width = side(cells->columns);
}

static uint64_t plan(void) {
    if (fabs(alpha) + 6 * fabs(beta) > 1 + 1e-6)
        ant_app_refuse("alpha=%g and beta=%g are unstable: |alpha| + 6 |beta| must be at most 1",
                       alpha, beta);
    uint64_t grids = ant_app_input(0, ANT_F32) ? 3 : 4;
    return (uint64_t)(height * depth) * (grids * (uint64_t)width * sizeof(float) + sizeof(double));
}

static void generate_row(void *grid, size_t row) {
    for (size_t i = row * all.rule.width, end = i + all.rule.width; i < end; i++)
        ((float *)grid)[i] = random_float(seed, i);
}

static void setup(void) {
    const ant_array_t *given = ant_app_input(0, ANT_F32);
    all.rule = (struct jacobi_rule){(size_t)width, (size_t)height, (size_t)depth, (float)alpha,
                                    (float)beta};
    size_t rows = all.rule.height * all.rule.depth;
    size_t row_size = all.rule.width * sizeof(float);
    float *start = given ? given->data : ant_app_alloc(rows, row_size);
    all.from = start;
    all.to = ant_app_alloc(rows, row_size);
    spare = ant_app_alloc(rows, row_size);
    if (!given)
        ant_fork(ANT_ALL_CLUSTERS, generate_row, start, rows);
    ant_app_output((ant_array_t){ANT_F32, rows, all.rule.width, all.to});
    ant_app_output((ant_array_t){ANT_U8, all.rule.depth, 0, all.to});
}

static void run(void) {
    struct jacobi_step step = all;
    for (int64_t left = steps; left; left--, step.from = step.to) {
        step.to = left % 2 ? all.to : spare;
        (variant == OUTER ? jacobi_outer : jacobi_tiled)(&step);
    }
}

static bool check(void) {
    return jacobi_check(&all, (size_t)steps, spare);
}

ANT_APP(stencil, .summary = "a 7-point Jacobi stencil in three dimensions",
        .check_summary = "every cell, against a plain version", .parameters = parameters,
        .input = "volume", .output = "volume", .read = read, .plan = plan, .setup = setup,
        .run = run, .check = check);
