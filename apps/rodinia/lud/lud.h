/* Blocked LU factorisation, without pivoting. */
#ifndef APPS_RODINIA_LUD_H
#define APPS_RODINIA_LUD_H

#include <antler/app.h>

/* The matrices are in DRAM, row by row. */
struct lud {
    size_t n;
    const double *matrix;
    double *factors; /* L below the diagonal, and U */
};

void lud_run(struct lud *job);
bool lud_check(const struct lud *job);

#endif
