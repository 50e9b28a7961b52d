/* What the kernel's files share.
 *
 * Step k swaps its pivot into row k and column k. Rows are distributed cyclically over the
 * clusters, so what remains is always evenly spread. A cluster numbers its own rows from 0. It
 * keeps the last ones, which live longest, in scratch; the others are in `factors`, and stream
 * through at each step. */
#ifndef APPS_CAP_LU_KERNEL_H
#define APPS_CAP_LU_KERNEL_H

#include "apps/cap/lu/lu.h"
#include "apps/helpers/share.h"

/* One is fetched and one stored while a hart works on the third. */
enum { LU_BUFFERS = 3 };

/* A candidate for the pivot. There is none yet if its row is n. */
struct lu_candidate {
    uint64_t magnitude; /* its bits without the sign, which order as the numbers do */
    struct lu_place place;
};

/* A cluster's part of the work. It is in scratch, with all that it points to. */
struct lu_part {
    struct lu job;
    size_t cluster, clusters, harts;
    size_t rows;

    /* Own rows from `first_resident` on are in `resident`, from column `base` on. */
    size_t first_resident, base;
    double *resident;
    size_t capacity; /* in doubles */

    double *buffers; /* LU_BUFFERS for each hart, in one block with `resident` */
    size_t buffer_cells;

    double *pivot_row;           /* by column */
    double *multipliers;         /* by own row */
    struct lu_place *origins;    /* of each row and column, and last of all for "none" */
    struct lu_place *swaps;      /* where each step found its pivot */
    struct lu_candidate *bests;  /* by hart */
    struct lu_candidate *posted; /* by cluster */
};

/* Some own rows and some columns of them, in scratch. */
struct lu_tile {
    double *cells;
    size_t stride; /* in doubles */
    struct range rows, columns;
};

static inline void lu_swap(double *one, double *other) {
    double kept = *one;
    *one = *other;
    *other = kept;
}

/* The first own row that is not above row `k` of the matrix. */
static inline size_t lu_own_from(const struct lu_part *part, size_t k) {
    return (k + part->clusters - 1 - part->cluster) / part->clusters;
}

static inline size_t lu_matrix_row(const struct lu_part *part, size_t own) {
    return own * part->clusters + part->cluster;
}

static inline struct lu_candidate lu_no_candidate(const struct lu_part *part) {
    return (struct lu_candidate){.place = {{(uint32_t)part->job.n, (uint32_t)part->job.n}}};
}

/* A tie goes to the lowest original row, then column. */
static inline bool lu_beats(const struct lu_part *part, const struct lu_candidate *one,
                            const struct lu_candidate *other) {
    if (one->magnitude != other->magnitude)
        return one->magnitude > other->magnitude;
    enum lu_axis axis = one->place.at[LU_ROW] != other->place.at[LU_ROW] ? LU_ROW : LU_COLUMN;
    return part->origins[one->place.at[axis]].at[axis] <
           part->origins[other->place.at[axis]].at[axis];
}

/* Subtracts multiplier x pivot row from each row of the tile, and improves `best` on the way. */
void lu_update(const struct lu_part *part, const struct lu_tile *tile, struct lu_candidate *best);

/* ---- A cluster's rows: for one hart, while the others leave them alone ---- */

/* Where a cell is at present: in scratch or in DRAM. */
double *lu_cell(const struct lu_part *part, size_t own, size_t column);
/* Fills scratch with as much as fits of what remains of `matrix` from row and column `k` on. */
void lu_load(struct lu_part *part, const double *matrix, size_t k);
void lu_unload(const struct lu_part *part);

/* ---- A cluster's rows: each of its harts does a share ---- */

/* Swaps the pivot's column into column k, and makes it the multipliers. */
void lu_divide(const struct lu_part *part, size_t k, size_t hart);
/* Updates all from row and column `k` on, and fills `bests`. Streamed rows come from `matrix`. */
void lu_sweep(const struct lu_part *part, const double *matrix, size_t k, size_t hart);
/* Puts `factors` in pivot order, once all clusters have unloaded. */
void lu_reorder(const struct lu_part *part, size_t hart);

#endif
