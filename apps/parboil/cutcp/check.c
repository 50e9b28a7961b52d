/* Checks points against the definition, which visits every atom. So a large grid is sampled, along
 * diagonals, one of which passes through the point that SPOIL damages. */
#include "apps/parboil/cutcp/cutcp.h"

#include <math.h>

#include "apps/helpers/share.h"

/* Of the sum of |q| / r: terms may cancel. */
#define TOLERANCE 1e-9

/* Up to that many pairs of point and atom, all are checked. Beyond, the sample thins until it
 * comes to so many atoms a point of the grid. */
enum { CHECKED_WHOLE = 1 << 20, ATOMS_A_POINT = 16 };

struct tally {
    const struct cutcp *job;
    size_t period; /* one point in so many is checked */
    double *sums;  /* of each row's magnitudes */
    ant_atomic_t wrong;
};

static bool is_right(const struct cutcp *job, const size_t point[AXES], double got) {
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

static void check_rows(void *argument) {
    struct tally *tally = argument;
    struct cutcp job = *tally->job;
    size_t width = job.points[X];
    size_t height = job.points[Y] * job.points[Z];
    size_t period = tally->period;
    size_t phase = width / 2 + period - height / 2 % period;

    struct range rows = share_of(height, ant_hart(), 1, ant_harts());
    for (size_t n = rows.first; n < rows.end; n++) {
        const double *row = job.potential + n * width;
        for (size_t i = (n + phase) % period; i < width; i += period)
            if (!is_right(&job, (size_t[]){i, n % job.points[Y], n / job.points[Y]}, row[i]))
                ant_atomic_store(&tally->wrong, true);
        double sum = 0;
        for (size_t i = 0; i < width; i++)
            sum += fabs(row[i]);
        tally->sums[n] = sum;
    }
}

bool cutcp_check(const struct cutcp *job) {
    size_t rows = job->points[Y] * job->points[Z];
    uint64_t pairs = (uint64_t)rows * job->points[X] * job->count;
    struct tally tally = {
        .job = job,
        .period = pairs <= CHECKED_WHOLE ? 1 : divide_up(job->count, ATOMS_A_POINT),
        .sums = ant_app_alloc(rows, sizeof(double)),
    };
    ant_on_all(check_rows, &tally);

    double sum = 0;
    for (size_t row = 0; row < rows; row++)
        sum += tally.sums[row];
    static int32_t grid[AXES];
    for (int axis = 0; axis < AXES; axis++)
        grid[axis] = (int32_t)job->points[axis];
    ant_result_list("grid", grid, AXES);
    ant_result_real("abs_sum", sum);
    return isfinite(sum) && !ant_atomic_load(&tally.wrong);
}
