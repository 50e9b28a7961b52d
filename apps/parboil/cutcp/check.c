/* Computes every point again, with a square root and a division where the kernel has a table.
 *
 * Each atom is added to the points within its cut-off. If a point then differs by more than a small
 * part of its value, its terms may have cancelled. It is compared with the definition, which visits
 * every atom and also bounds the rounding error. */
#include "apps/parboil/cutcp/cutcp.h"

#include <math.h>

#include "apps/helpers/reduce.h"
#include "apps/helpers/scratch.h"
#include "apps/helpers/share.h"

#define TOLERANCE 1e-9       /* of the sum of |q| / r */
#define QUICK_TOLERANCE 1e-7 /* of the potential */

enum { ROWS = CUTCP_CHECK_ROWS };

static bool matches_definition(const struct cutcp *job, const size_t point[AXES], double got) {
    double at[AXES];
    for (int axis = 0; axis < AXES; axis++)
        at[axis] = job->origin[axis] + CUTCP_SPACING * (double)point[axis];

    double wanted = 0;
    double scale = 0;
    for (size_t i = 0; i < job->count; i++) {
        const struct cutcp_atom *atom = &job->atoms[i];
        double r2 = 0;
        for (int axis = Z; axis >= X; axis--)
            r2 += (at[axis] - atom->at[axis]) * (at[axis] - atom->at[axis]);
        if (r2 < 1)
            return got == 0;
        if (r2 < CUTCP_CUTOFF_SQUARED + 1) { /* at the cut-off, rounding may go either way */
            double coulomb = atom->charge / sqrt(r2);
            double fade = 1 - r2 / CUTCP_CUTOFF_SQUARED;
            wanted += fade > 0 ? coulomb * fade * fade : 0;
            scale += fabs(coulomb);
        }
    }
    return fabs(got - wanted) <= TOLERANCE * scale;
}

/* The points of a row that lie within `reach` of x, which counts from the row's start. */
static struct range points_near(const struct cutcp *job, double x, double reach) {
    size_t end = smaller((size_t)((x + reach) / CUTCP_SPACING) + 1, job->points[X]);
    return (struct range){x >= reach ? (size_t)((x - reach) / CUTCP_SPACING) + 1 : 0, end};
}

/* `across` is the square of the atom's distance from the row. Points too close become NaN. */
static void add_to_row(const struct cutcp *job, const struct cutcp_atom *atom, double across,
                       double *row) {
    double x = atom->at[X] - job->origin[X];
    double charge = atom->charge / (CUTCP_CUTOFF_SQUARED * CUTCP_CUTOFF_SQUARED);
    struct range points = points_near(job, x, sqrt(CUTCP_CUTOFF_SQUARED - across));
    double dx = CUTCP_SPACING * (double)points.first - x;
#pragma GCC unroll 4
    for (size_t i = points.first; i < points.end; i++) {
        double r2 = fma(dx, dx, across);
        double fade = CUTCP_CUTOFF_SQUARED - r2;
        row[i] = fma(charge, fade * fade / sqrt(r2), row[i]);
        dx += CUTCP_SPACING;
    }
    if (across >= 1)
        return;
    points = points_near(job, x, sqrt(1 - across));
    for (size_t i = points.first; i < points.end; i++)
        row[i] = NAN;
}

/* Some rows of one plane. Gives the sum of their magnitudes, and as `max` whether one is wrong. */
static struct totals check_rows(const void *context, size_t index) {
    const struct cutcp job = *(const struct cutcp *)context;
    size_t width = job.points[X];
    size_t plane = index / divide_up(job.points[Y], ROWS);
    size_t first = index % divide_up(job.points[Y], ROWS) * ROWS;
    size_t rows = smaller(ROWS, job.points[Y] - first);
    size_t count = rows * width;
    double *wanted = scratch_or_dram(count * sizeof *wanted);
    double z = job.origin[Z] + CUTCP_SPACING * (double)plane;

    __builtin_memset(wanted, 0, count * sizeof *wanted);
    for (const struct cutcp_atom *atom = job.atoms; atom < job.atoms + job.count; atom++) {
        double dz = z - atom->at[Z];
        if (fabs(dz) >= CUTCP_CUTOFF)
            continue;
        double dy = job.origin[Y] + CUTCP_SPACING * (double)first - atom->at[Y];
        for (double *row = wanted; row < wanted + count; row += width) {
            double across = dy * dy + dz * dz;
            if (across < CUTCP_CUTOFF_SQUARED)
                add_to_row(&job, atom, across, row);
            dy += CUTCP_SPACING;
        }
    }

    const double *got = job.potential + (plane * job.points[Y] + first) * width;
    struct totals totals = {0};
    for (size_t y = first, i = 0; y < first + rows; y++)
        for (size_t x = 0; x < width; x++, i++) {
            double value = isnan(wanted[i]) ? 0 : wanted[i];
            totals.sum += fabs(got[i]);
            if (totals.max == 0 && !(fabs(got[i] - value) <= QUICK_TOLERANCE * fabs(value)))
                totals.max = !matches_definition(&job, (size_t[]){x, y, plane}, got[i]);
        }
    ant_free(wanted);
    return totals;
}

bool cutcp_check(const struct cutcp *job) {
    struct totals all =
        parallel_reduce(check_rows, job, divide_up(job->points[Y], ROWS) * job->points[Z]);
    static int32_t grid[AXES];
    for (int axis = 0; axis < AXES; axis++)
        grid[axis] = (int32_t)job->points[axis];
    ant_result_list("grid", grid, AXES);
    ant_result_real("abs_sum", all.sum);
    return isfinite(all.sum) && all.max == 0;
}
