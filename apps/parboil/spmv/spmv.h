/* y = A x, for a sparse A. A row's products are rounded, and added in the order of its entries. */
#ifndef APPS_PARBOIL_SPMV_SPMV_H
#define APPS_PARBOIL_SPMV_SPMV_H

#include "apps/helpers/sparse.h"

struct spmv {
    struct sparse a;
    double *values; /* one for each entry */
    double *x, *y;
};

void spmv_run(const struct spmv *job);
bool spmv_check(const struct spmv *job);

#endif
