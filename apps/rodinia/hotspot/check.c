/* Takes all the steps again, by the equation as it is written. */
#include <float.h>
#include <math.h>

#include "apps/helpers/reduce.h"
#include "apps/rodinia/hotspot/hotspot.h"

struct checker {
    struct hotspot job;
    struct hotspot_physics physics;
    const double *old;
    double *new;
};

static void step_row(void *argument, size_t y) {
    const struct checker *checker = argument;
    struct hotspot_physics cell = checker->physics;
    double gain = cell.dt / cell.c, gx = 1 / cell.rx, gy = 1 / cell.ry, gz = 1 / cell.rz;
    size_t width = checker->job.columns, height = checker->job.rows;
    const double *old = checker->old;
    for (size_t x = 0, i = y * width; x < width; x++, i++) {
        double t = old[i];
        double west = x == 0 ? t : old[i - 1], east = x == width - 1 ? t : old[i + 1];
        double north = y == 0 ? t : old[i - width], south = y == height - 1 ? t : old[i + width];
        checker->new[i] = t + gain *(checker->job.power[i] + (east + west - 2 * t) * gx +
                                     (north + south - 2 * t) * gy + (HOTSPOT_AMBIENT - t) * gz);
    }
}

/* No temperature is ever beyond this, so it bounds what a step can lose to rounding. */
static struct totals size_of_row(const void *context, size_t y) {
    const struct checker *checker = context;
    double gain = (double)checker->job.steps * checker->physics.dt / checker->physics.c;
    double start = HOTSPOT_AMBIENT, power = 0;
    for (size_t i = y * checker->job.columns; i < (y + 1) * checker->job.columns; i++) {
        start = max_or_nan(start, fabs(checker->job.start[i]));
        power = max_or_nan(power, fabs(checker->job.power[i]));
    }
    return (struct totals){.max = 2 * max_or_nan(start, gain * power)};
}

static struct totals error_of_row(const void *context, size_t y) {
    const struct checker *checker = context;
    struct totals error = {0};
    for (size_t i = y * checker->job.columns; i < (y + 1) * checker->job.columns; i++)
        error.max = max_or_nan(error.max, fabs(checker->job.out[i] - checker->old[i]));
    return error;
}

static struct totals temperatures_of_row(const void *context, size_t y) {
    const struct hotspot *job = context;
    struct totals row = {0, -INFINITY};
    for (size_t i = y * job->columns; i < (y + 1) * job->columns; i++)
        row = (struct totals){row.sum + job->out[i], max_or_nan(row.max, job->out[i])};
    return row;
}

bool hotspot_check(const struct hotspot *job, struct hotspot_physics physics) {
    size_t cells = job->rows * job->columns;
    double *grids[] = {job->spare, ant_app_alloc(cells, sizeof(double))};
    struct checker checker = {*job, physics, .old = job->start};
    for (size_t step = 0; step < job->steps; step++) {
        checker.new = grids[step % 2];
        ant_fork(ANT_ALL_CLUSTERS, step_row, &checker, job->rows);
        checker.old = checker.new;
    }

    struct totals temperatures = parallel_reduce(temperatures_of_row, job, job->rows);
    ant_result_real("mean", temperatures.sum / (double)cells);
    ant_result_real("max", temperatures.max);
    double size = parallel_reduce(size_of_row, &checker, job->rows).max;
    return parallel_reduce(error_of_row, &checker, job->rows).max <=
           8 * DBL_EPSILON * (double)job->steps * size;
}
