/* Takes all the steps again, by the equation as it is written. */
#include <float.h>
#include <math.h>

#include "apps/helpers/tally.h"
#include "apps/rodinia/hotspot/hotspot.h"

struct audit {
    struct hotspot job;
    struct hotspot_physics physics;
    const double *old;
    double *new;
};

static void step_row(void *argument, size_t y) {
    const struct audit *audit = argument;
    struct hotspot_physics cell = audit->physics;
    double gain = cell.dt / cell.c, gx = 1 / cell.rx, gy = 1 / cell.ry, gz = 1 / cell.rz;
    size_t width = audit->job.columns, height = audit->job.rows;
    const double *old = audit->old;
    for (size_t x = 0, i = y * width; x < width; x++, i++) {
        double t = old[i];
        double west = x == 0 ? t : old[i - 1], east = x == width - 1 ? t : old[i + 1];
        double north = y == 0 ? t : old[i - width], south = y == height - 1 ? t : old[i + width];
        audit->new[i] = t + gain *(audit->job.power[i] + (east + west - 2 * t) * gx +
                                   (north + south - 2 * t) * gy + (HOTSPOT_AMBIENT - t) * gz);
    }
}

/* No temperature is ever beyond this, so it bounds what a step can lose to rounding. */
static struct tally size_of_row(const void *context, size_t y) {
    const struct audit *audit = context;
    double gain = (double)audit->job.steps * audit->physics.dt / audit->physics.c;
    double start = HOTSPOT_AMBIENT, power = 0;
    for (size_t i = y * audit->job.columns; i < (y + 1) * audit->job.columns; i++) {
        start = greater(start, fabs(audit->job.start[i]));
        power = greater(power, fabs(audit->job.power[i]));
    }
    return (struct tally){.most = 2 * greater(start, gain * power)};
}

static struct tally error_of_row(const void *context, size_t y) {
    const struct audit *audit = context;
    struct tally error = {0};
    for (size_t i = y * audit->job.columns; i < (y + 1) * audit->job.columns; i++)
        error.most = greater(error.most, fabs(audit->job.out[i] - audit->old[i]));
    return error;
}

static struct tally temperatures_of_row(const void *context, size_t y) {
    const struct hotspot *job = context;
    struct tally row = {0, -INFINITY};
    for (size_t i = y * job->columns; i < (y + 1) * job->columns; i++)
        row = (struct tally){row.sum + job->out[i], greater(row.most, job->out[i])};
    return row;
}

bool hotspot_check(const struct hotspot *job, struct hotspot_physics physics) {
    size_t cells = job->rows * job->columns;
    double *grids[] = {job->spare, ant_app_alloc(cells, sizeof(double))};
    struct audit audit = {*job, physics, .old = job->start};
    for (size_t step = 0; step < job->steps; step++) {
        audit.new = grids[step % 2];
        ant_fork(ANT_ALL_CLUSTERS, step_row, &audit, job->rows);
        audit.old = audit.new;
    }

    struct tally temperatures = tally_all(temperatures_of_row, job, job->rows);
    ant_result_real("mean", temperatures.sum / (double)cells);
    ant_result_real("max", temperatures.most);
    double size = tally_all(size_of_row, &audit, job->rows).most;
    return tally_all(error_of_row, &audit, job->rows).most <=
           8 * DBL_EPSILON * (double)job->steps * size;
}
