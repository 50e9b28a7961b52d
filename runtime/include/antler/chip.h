/* The chip: where the caller is, and what time it is there.
 *
 * Compute harts are numbered from 0, cluster by cluster. Clusters differ in size by at most one
 * hart. With IO_HARTS, an I/O cluster and its harts are numbered after all those; `main` runs
 * there, and the counts below leave it out. */
#ifndef ANTLER_CHIP_H
#define ANTLER_CHIP_H

#include "hal/hal.h"

#define ANT_VERSION "0.2.0"
#define ANT_MAX_HARTS HAL_MAX_HARTS

HAL_INLINE unsigned ant_hart(void) {
    return hal_self->index;
}

HAL_INLINE unsigned ant_cluster(void) {
    return hal_self->cluster;
}

unsigned ant_harts(void);
unsigned ant_clusters(void);

unsigned ant_cluster_harts(unsigned cluster);
unsigned ant_cluster_first_hart(unsigned cluster);

/* The hart that runs `main`. */
unsigned ant_main_hart(void);

/* The caller's place in its cluster, from 0. */
unsigned ant_hart_in_cluster(void);

/* The bits of a vector register, or 0 if the harts have no RVV 1.0. On a board that cannot have it
 * this is the constant 0, so the calls that it guards need not exist there. */
#define ant_vector_bits() hal_vector_bits()

/* The caller's clock. All harts' clocks start together, and none goes back. */
HAL_INLINE uint64_t ant_cycles(void) {
    return hal_cycles();
}

uint64_t ant_cycles_per_second(void);

/* For a wait whose name ends in _until: a deadline that never comes. Each of those returns false if
 * its cycle comes first, and has then taken nothing. */
#define ANT_FOREVER HAL_NEVER

/* Sleeps for at least that long. */
void ant_sleep(uint64_t cycles);

#endif
