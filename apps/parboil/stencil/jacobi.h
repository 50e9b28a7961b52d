/* Jacobi's method for the heat equation: a 7-point stencil in three dimensions.
 *
 * The names start with jacobi_, since the two-dimensional helper has stencil_. */
#ifndef APPS_PARBOIL_JACOBI_H
#define APPS_PARBOIL_JACOBI_H

#include <antler/app.h>

struct jacobi_rule {
    size_t width, height, depth;
    float alpha, beta; /* the weights of a cell, and of each neighbour */
};

/* Grids are in DRAM, row by row and plane by plane. */
struct jacobi_step {
    struct jacobi_rule rule;
    const float *from;
    float *to;
};

void jacobi_outer(struct jacobi_step *step);
void jacobi_tiled(struct jacobi_step *step);

/* Of `steps` steps, from `all->from` to `all->to`. It overwrites the spare grid, and allocates
 * another. */
bool jacobi_check(const struct jacobi_step *all, size_t steps, float *spare);

#endif
