/* The harts sort the atoms into bins, and then take the grid's rows one at a time. The atoms of the
 * bins near a row stream past it, and each adds to just the points that it reaches. */
#include <math.h>
#include <string.h>

#include "apps/helpers/scratch.h"
#include "apps/parboil/cutcp/bins.h"
#include "apps/parboil/cutcp/curve.h"

enum { ATOMS_PER_CHUNK = 32 };

struct chip {
    struct cutcp job;
    ant_atomic_t next_row;
};

struct cluster {
    struct cutcp job;
    ant_atomic_t *next_row;
    struct cubic *curve;
};

/* The points of a row that an atom reaches, if the square of its distance from it is `across`. */
static struct range reached(const struct cutcp *job, const struct cutcp_atom *atom, double across) {
    double reach = sqrt(CUTCP_CUTOFF_SQUARED - across);
    double x = atom->at[X] - job->origin[X] + CUTCP_SPACING;
    return (struct range){x > reach ? (size_t)((x - reach) / CUTCP_SPACING) : 0,
                          smaller((size_t)((x + reach) / CUTCP_SPACING), job->points[X])};
}

static void add_atom(const struct cluster *cluster, double *row, const struct cutcp_atom *atom,
                     double across) {
    struct range points = reached(&cluster->job, atom, across);
    const struct cubic *curve = cluster->curve;
    double charge = atom->charge;
    double dx = cutcp_coordinate(&cluster->job, X, points.first) - atom->at[X];
#pragma GCC unroll 4
    for (size_t i = points.first; i < points.end; i++) {
        row[i] =
            __builtin_fma(charge, cutcp_curve_at(curve, __builtin_fma(dx, dx, across)), row[i]);
        dx += CUTCP_SPACING;
    }
}

/* Points that are too close to the atom become NaN, and stay so whatever is added. */
static void add_close_atom(const struct cluster *cluster, double *row,
                           const struct cutcp_atom *atom, double across) {
    struct range points = reached(&cluster->job, atom, across);
    for (size_t i = points.first; i < points.end; i++) {
        double dx = cutcp_coordinate(&cluster->job, X, i) - atom->at[X];
        double r2 = dx * dx + across;
        row[i] += r2 < 1 ? NAN : atom->charge * cutcp_curve_at(cluster->curve, r2);
    }
}

static void add_atoms(const struct cluster *cluster, double *row, double y, double z,
                      const struct cutcp_atom *atom, size_t count) {
    for (; count--; atom++) {
        double dy = y - atom->at[Y];
        double dz = z - atom->at[Z];
        double across = dy * dy + dz * dz;
        if (across >= CUTCP_CUTOFF_SQUARED)
            continue;
        if (across < 1)
            add_close_atom(cluster, row, atom, across);
        else
            add_atom(cluster, row, atom, across);
    }
}

static void fill_row(const struct cluster *cluster, double *row, size_t j, size_t k,
                     struct reader *atoms) {
    const struct cutcp *job = &cluster->job;
    struct range bins = cutcp_bins_near(job, Y, j);
    struct range slabs = cutcp_bins_near(job, Z, k);
    memset(row, 0, job->points[X] * sizeof *row);
    for (size_t slab = slabs.first; slab < slabs.end; slab++) {
        atoms->rows = cutcp_atoms_in(job, slab, bins);
        for (reader_start(atoms); reader_next(atoms);)
            add_atoms(cluster, row, cutcp_coordinate(job, Y, j), cutcp_coordinate(job, Z, k),
                      atoms->chunk, extent_of(atoms->now));
    }
    for (size_t i = 0; i < job->points[X]; i++)
        if (isnan(row[i]))
            row[i] = 0;
}

static void work(void *argument) {
    const struct cluster *cluster = argument;
    const struct cutcp *job = &cluster->job;
    size_t row_size = job->points[X] * sizeof(double);
    double *row = scratch_or_dram(row_size);
    struct reader atoms = {
        .from = job->atoms, sizeof *job->atoms, {0, job->count}, ATOMS_PER_CHUNK};
    reader_open(&atoms);

    cutcp_curve_make(cluster->curve, ant_hart_in_cluster(), ant_cluster_harts(ant_cluster()));
    struct range slabs = share_of(cutcp_bins(job, Z), ant_hart(), 1, ant_harts());
    for (size_t slab = slabs.first; slab < slabs.end; slab++)
        cutcp_bin_slab(job, slab, &atoms);
    ant_barrier();

    atoms.from = job->binned;
    for (size_t n; (n = ant_atomic_add(cluster->next_row, 1)) < job->points[Y] * job->points[Z];) {
        fill_row(cluster, row, n % job->points[Y], n / job->points[Y], &atoms);
        ant_dma_copy(job->potential + n * job->points[X], row, row_size);
    }
    reader_close(&atoms);
    ant_free(row);
}

static void lead_cluster(void *argument) {
    struct chip *chip = argument;
    struct cluster cluster = {chip->job, &chip->next_row,
                              scratch_or_dram(CURVE_PIECES * sizeof(struct cubic))};
    ant_on_cluster(work, &cluster);
    ant_free(cluster.curve);
}

void cutcp_binned(const struct cutcp *job) {
    ant_on_clusters(lead_cluster, &(struct chip){.job = *job});
}
