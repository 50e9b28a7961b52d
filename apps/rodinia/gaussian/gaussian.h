/* Solves A x = b by Gaussian elimination with scaled partial pivoting. */
#ifndef APPS_RODINIA_GAUSSIAN_H
#define APPS_RODINIA_GAUSSIAN_H

#include <antler/app.h>

/* The kernel also solves for this many random right-hand sides, with entries about as large as the
 * largest of their rows. The size of those solutions shows how near to singular A is. */
enum { GAUSSIAN_PROBES = 3 };

/* All of it is in DRAM, and matrices go row by row. */
struct gaussian {
    size_t n;
    const double *a, *b;
    double *x;
    double *probes;  /* n rows of GAUSSIAN_PROBES solutions */
    void *workspace; /* the kernel's own, of gaussian_workspace_size() bytes */
};

uint64_t gaussian_workspace_size(size_t n);
void gaussian_run(struct gaussian *job);

/* It refuses a matrix that is singular to working precision, and allocates two vectors. */
bool gaussian_check(const struct gaussian *job);

#endif
