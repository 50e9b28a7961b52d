#include "apps/parboil/cutcp/bins.h"

#include <math.h>

#include "apps/helpers/random.h"
#include "apps/helpers/share.h"

#define ATOMS_PER_CUBIC_ANGSTROM 0.1

enum { MAX_ATOMS = 1 << 24, MAX_EXTENT = 1000 };
enum { NAIVE, BINNED };

static struct cutcp job;
static int64_t atoms, seed;
static int variant;

static const ant_parameter_t parameters[] = {
    {"atoms", "in a cube, 0.1 to a cubic angstrom", "8 1000 5000 20000 80000 320000",
     .integer = &atoms, .min = 1, .max = MAX_ATOMS, .from_input = true},
    {"variant", "a point visits all atoms, or those of the bins near it", "binned",
     .choice = &variant, .choices = "naive binned"},
    ANT_SEED_PARAMETER(seed),
    {0},
};

static double cube_side(void) {
    return cbrt((double)atoms / ATOMS_PER_CUBIC_ANGSTROM);
}

static size_t points_over(double extent) {
    return (size_t)((extent + 2 * CUTCP_SPACING) / CUTCP_SPACING) + 1;
}

static void read(void) {
    const ant_array_t *given = ant_app_input(0, ANT_F64);
    if (!given->rows || given->rows > MAX_ATOMS || given->columns != AXES + 1)
        ant_app_refuse("the input must have 1 to %d atoms, each with x, y, z and a charge",
                       MAX_ATOMS);
    atoms = (int64_t)given->rows;
}

/* The atoms are not yet there, so the host gives the grid's sides as the widths of empty arrays. */
static uint64_t plan(void) {
    for (int axis = 0; axis < AXES; axis++) {
        const ant_array_t *side = ant_app_input(1 + axis, ANT_U8);
        job.points[axis] = side ? side->columns : points_over(cube_side());
    }
    uint64_t rows = (uint64_t)job.points[Y] * job.points[Z];
    return (rows + ANT_MAX_HARTS * CUTCP_CHECK_ROWS) * job.points[X] * sizeof(double) +
           (cutcp_bins(&job, Y) + 1) * cutcp_bins(&job, Z) * sizeof *job.starts +
           2 * (uint64_t)atoms * sizeof *job.atoms;
}

static void generate(void *side) {
    struct range mine = share_of(job.count, ant_hart(), 1, ant_harts());
    for (size_t i = mine.first; i < mine.end; i++) {
        for (int axis = 0; axis < AXES; axis++)
            job.atoms[i].at[axis] = *(double *)side * random_double(seed, 4 * i + axis);
        job.atoms[i].charge = 2 * random_double(seed, 4 * i + AXES) - 1;
    }
}

static void lay_grid(int axis) {
    double low = INFINITY;
    double high = -INFINITY;
    for (size_t i = 0; i < job.count; i++) {
        double at = job.atoms[i].at[axis];
        low = at < low ? at : low;
        high = at > high ? at : high;
        if (!isfinite(at) || high - low > MAX_EXTENT)
            ant_app_refuse("atom %zu is more than %d angstroms from another", i + 1, MAX_EXTENT);
    }
    job.origin[axis] = low - CUTCP_SPACING;
    job.points[axis] = points_over(high - low);
}

static void setup(void) {
    const ant_array_t *given = ant_app_input(0, ANT_F64);
    job.count = (size_t)atoms;
    job.atoms = given ? given->data : ant_app_alloc(job.count, sizeof *job.atoms);
    if (!given)
        ant_on_all(generate, &(double){cube_side()});

    static double frame[2][AXES]; /* for OUTPUT: the origin, and the points */
    for (int axis = 0; axis < AXES; axis++) {
        lay_grid(axis);
        frame[0][axis] = job.origin[axis];
        frame[1][axis] = (double)job.points[axis];
    }
    size_t rows = job.points[Y] * job.points[Z];
    job.potential = ant_app_alloc(rows, job.points[X] * sizeof(double));
    job.binned = ant_app_alloc(job.count, sizeof *job.binned);
    job.starts = ant_app_alloc(cutcp_bins(&job, Z), (cutcp_bins(&job, Y) + 1) * sizeof *job.starts);
    ant_app_output((ant_array_t){ANT_F64, rows, job.points[X], job.potential});
    ant_app_output((ant_array_t){ANT_F64, 2, AXES, frame});
}

static void run(void) {
    (variant == NAIVE ? cutcp_naive : cutcp_binned)(&job);
}

static bool check(void) {
    return cutcp_check(&job);
}

ANT_APP(cutcp, .summary = "a cut-off Coulomb potential on a grid, a map",
        .check_summary = "every point against the definition", .parameters = parameters,
        .input = "pqr", .output = "potential", .read = read, .plan = plan, .setup = setup,
        .run = run, .check = check);
