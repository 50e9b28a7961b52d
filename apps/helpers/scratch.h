/* For machines with little scratch. */
#ifndef APPS_HELPERS_SCRATCH_H
#define APPS_HELPERS_SCRATCH_H

#include <stddef.h>

/* A buffer for ant_free(), in the caller's scratch if there is room. Otherwise it is in DRAM, and
 * if a kernel asked for it, the harness tells the user. */
void *scratch_or_dram(size_t size);

/* The largest free block of the compute cluster that has the smallest. For `setup`. */
size_t min_free_scratch(void);

#endif
