/* Barriers. Each returns once all of its harts have called it, and what any of them wrote before
 * is then visible to all. They belong in ant_on_all() or ant_on_cluster(), not in tasks. */
#ifndef ANTLER_BARRIER_H
#define ANTLER_BARRIER_H

/* All compute harts. They meet in their clusters, and one hart of each crosses the network. */
void ant_barrier(void);

/* The harts of the caller's cluster. */
void ant_cluster_barrier(void);

#endif
