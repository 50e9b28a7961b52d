/* What the kernel's files share.
 *
 * The matrix is cut into panels of WIDTH columns, and the identity pads it to whole ones. The
 * right-hand sides are one more, narrower panel. Each entry loses its products in the order of
 * plain elimination, so the solution does not depend on the harts. */
#ifndef APPS_RODINIA_GAUSSIAN_KERNEL_H
#define APPS_RODINIA_GAUSSIAN_KERNEL_H

#include "apps/helpers/share.h"
#include "apps/rodinia/gaussian/gaussian.h"

enum { WIDTH = 16, RIGHT_SIDES = 1 + GAUSSIAN_PROBES };

typedef double panel_row_t[WIDTH];

/* A hart's best row for the next pivot. */
struct candidate {
    uint64_t magnitude; /* its bits without the sign, which order as the numbers do */
    size_t row;
};

/* A cluster's state, in its scratch. */
struct solver {
    struct gaussian job;
    size_t panels, rows; /* with the padding, and without the right-hand sides */

    /* In DRAM. A finished panel holds U down to the diagonal, and L in the row order of its time.
     */
    panel_row_t *all_factors; /* panel by panel */
    double *all_scales;
    uint32_t *all_pivots; /* the row that changed places with each */

    size_t index;              /* of the panel that the cluster is working on */
    size_t arrived;            /* so many panels are known to be finished */
    panel_row_t *panel, *next; /* the same, if scratch has no room for two */
    ant_dma_t next_dma;
    double *scales;
    uint32_t pivots[WIDTH];
    panel_row_t *buffers; /* two, for chunks of the finished panels */
    size_t buffer_rows;
    struct candidate *candidates; /* by hart */
};

/* ---- For a cluster's leader ---- */

/* Leaves each row's scale in `all_scales`, once all clusters have called it. */
void gaussian_find_scales(struct solver *solver);
/* Starts to fetch a panel of A or b into `next`, if there is one with that index. */
void gaussian_prefetch(struct solver *solver, size_t index);
/* Makes that the cluster's panel, and scales its rows. */
void gaussian_load(struct solver *solver);
/* Applies every earlier panel to it. For the right-hand sides, it then substitutes back. */
void gaussian_eliminate(struct solver *solver);
/* Turns it into L and U from the diagonal down, and sets `pivots`. */
void gaussian_factorise(struct solver *solver);
/* Tells the clusters that still have work that the panel is in DRAM. */
void gaussian_announce(struct solver *solver);

#endif
