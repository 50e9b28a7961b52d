/* Broadcast and reduce across the compute clusters, along a binomial tree, by DMA.
 *
 * One hart of each cluster makes the same calls in the same order, with the same root and sizes
 * and its own `data`: from ant_on_clusters(), or from one hart a cluster in ant_on_all(). */
#ifndef ANTLER_COLLECTIVE_H
#define ANTLER_COLLECTIVE_H

#include <stddef.h>

#define ANT_REDUCE_ELEMENT_MAX 512

/* Copies cluster `root`'s data to every other's. */
void ant_broadcast(unsigned root, void *data, size_t size);

/* Folds `count` elements of `from` into those of `into`. It must be associative. */
typedef void ant_combine_fn(void *into, const void *from, size_t count);

/* Leaves the combination of all clusters' elements at `root`, and partial ones elsewhere. They are
 * combined in the order of the clusters from `root` on, so a floating-point sum repeats exactly. */
void ant_reduce(unsigned root, void *data, size_t count, size_t element_size,
                ant_combine_fn *combine);

/* Leaves the same combination in every cluster. No cluster returns before all have called. */
void ant_reduce_all(void *data, size_t count, size_t element_size, ant_combine_fn *combine);

#endif
