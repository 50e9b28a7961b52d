/* Arithmetic in double precision, on registers alone. */
#ifndef APPS_FLOPS_H
#define APPS_FLOPS_H

#include "apps/helpers/measure.h"

/* Multiplications, or multiply-adds, in one chain of dependent operations or in two. */
enum flops_kernel { FLOPS_MUL_1, FLOPS_MUL_2, FLOPS_MAD_1, FLOPS_MAD_2, FLOPS_KERNELS };

/* clang-format off */
#define FLOPS_TURNS_PARAMETER(variable) \
    {"turns", "of each hart's loop of 64 operations", "2 512 4096", .integer = &(variable), \
     .min = 1, .max = 1e6}
/* clang-format on */

/* Operations a cycle of the first `harts` harts together; a multiply-add is two. Counts in
 * *faults the harts whose value is wrong. */
double flops_measure(enum flops_kernel kernel, unsigned harts, size_t turns, ant_atomic_t *faults);

#endif
