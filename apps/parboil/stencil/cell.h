/* One cell's update, for both variants. */
#ifndef APPS_PARBOIL_STENCIL_CELL_H
#define APPS_PARBOIL_STENCIL_CELL_H

#include "apps/parboil/stencil/jacobi.h"

/* Every variant adds the neighbours in this order, which is that of their addresses. */
static inline float jacobi_cell(float alpha, float beta, float below, float north,
                                const float *cell, float south, float above) {
    float around = below + north + cell[-1] + cell[1] + south + above;
    return __builtin_fmaf(beta, around, alpha * *cell);
}

#endif
