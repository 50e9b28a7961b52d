/* The naive form: a parallel loop over the grid's rows, in which each point visits every atom. */
#include "apps/parboil/cutcp/bins.h"

#include <math.h>

static double potential_at(const struct cutcp *job, double x, double y, double z) {
    double sum = 0;
    for (const struct cutcp_atom *atom = job->atoms; atom < job->atoms + job->count; atom++) {
        double dx = x - atom->at[X];
        double dy = y - atom->at[Y];
        double dz = z - atom->at[Z];
        double r2 = dx * dx + (dy * dy + dz * dz);
        if (r2 >= CUTCP_CUTOFF_SQUARED)
            continue;
        if (r2 < 1)
            return 0;
        double s = 1 - r2 * (1 / CUTCP_CUTOFF_SQUARED);
        sum += atom->charge / sqrt(r2) * s * s;
    }
    return sum;
}

static void fill_row(void *argument, size_t row) {
    struct cutcp job = *(struct cutcp *)argument;
    double y = cutcp_coordinate(&job, Y, row % job.points[Y]);
    double z = cutcp_coordinate(&job, Z, row / job.points[Y]);
    double *out = job.potential + row * job.points[X];
    for (size_t i = 0; i < job.points[X]; i++)
        out[i] = potential_at(&job, cutcp_coordinate(&job, X, i), y, z);
}

void cutcp_naive(const struct cutcp *job) {
    ant_fork(ANT_ALL_CLUSTERS, fill_row, (void *)job, job->points[Y] * job->points[Z]);
}
