/* The short-range Coulomb potential of atoms, on a grid. Lengths are in angstroms.
 *
 * A point has the sum of (q / r) (1 - r^2 / CUTOFF^2)^2 over the atoms with r < CUTOFF, or 0 if any
 * has r < 1. So that all agree on a tie, r^2 is dx^2 + (dy^2 + dz^2). */
#ifndef APPS_PARBOIL_CUTCP_CUTCP_H
#define APPS_PARBOIL_CUTCP_CUTCP_H

#include <antler/app.h>

#define CUTCP_SPACING 0.5
#define CUTCP_CUTOFF 12.0
#define CUTCP_CUTOFF_SQUARED (CUTCP_CUTOFF * CUTCP_CUTOFF)
#define CUTCP_BIN_POINTS 4 /* a bin's side */
#define CUTCP_CHECK_ROWS 8 /* that the check allocates for each hart */

enum { X, Y, Z, AXES };

struct cutcp_atom {
    double at[AXES], charge;
};

struct cutcp {
    size_t count;
    struct cutcp_atom *atoms; /* all charged, and all within the grid */
    double origin[AXES];
    size_t points[AXES];
    double *potential; /* in rows along x, then by y, then by z */

    /* Room for the binned variant. A bin is as long as the grid in x, and a slab is those of one
     * z. For each slab, `starts` has where each bin begins in `binned`, and where the last ends. */
    struct cutcp_atom *binned;
    uint32_t *starts;
};

void cutcp_naive(const struct cutcp *job);
void cutcp_binned(const struct cutcp *job);
bool cutcp_check(const struct cutcp *job);

#endif
