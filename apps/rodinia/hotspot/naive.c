/* A parallel loop over the rows for each step. It uses DRAM through the caches. */
#include "apps/rodinia/hotspot/cell.h"

struct step {
    const struct hotspot *job;
    const double *from;
    double *to;
};

static void step_row(void *argument, size_t y) {
    const struct step *step = argument;
    struct hotspot job = *step->job;
    size_t width = job.columns;
    const double *row = step->from + y * width;
    const double *north = y > 0 ? row - width : row;
    const double *south = y + 1 < job.rows ? row + width : row;
    const double *power = job.power + y * width;
    double *to = step->to + y * width;
    for (size_t x = 0; x < width; x++)
        to[x] = hotspot_cell(&job.weights, hotspot_heat(&job.weights, power[x]), row[x],
                             row[x - (x > 0)] + row[x + (x + 1 < width)], north[x] + south[x]);
}

void hotspot_naive(struct hotspot *job) {
    struct step step = {job, .from = job->start};
    for (size_t left = job->steps; left; left--) {
        step.to = left % 2 ? job->out : job->spare;
        ant_fork(ANT_ALL_CLUSTERS, step_row, &step, job->rows);
        step.from = step.to;
    }
}
