/* The arithmetic, on blocks in scratch. Every hart of a cluster makes the same call.
 *
 * Rows of the diagonal block and of L are LUD_BLOCK apart, and the others `stride`. Buffers hold
 * whole tiles: one at the matrix's edge is computed from whatever its buffer holds. */
#ifndef APPS_RODINIA_LUD_BLOCKS_H
#define APPS_RODINIA_LUD_BLOCKS_H

#include "apps/helpers/tile.h"

enum { LUD_BLOCK = 32 };

/* Factorises a diagonal block. `first` is its place in the matrix, for the refusal of a pivot. */
void lud_factorise(double *diagonal, size_t size, size_t first);

/* Turns rows from below a whole diagonal block into L, and as many columns into U. */
void lud_solve(const double *diagonal, double *lower, double *upper, size_t lines, size_t stride);

/* Takes L U from the cells. */
void lud_update(double *cells, const double *lower, size_t rows, const double *upper,
                size_t columns, size_t stride);

#endif
