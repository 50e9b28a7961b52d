/* Variables placed by memory level. An ordinary one is in DRAM; these have a copy in the scratch of
 * each cluster, or for each hart, and every copy starts with the variable's first value.
 *
 *     static ANT_PER_CLUSTER int hits = 0;
 *     ant_cluster_variable(hits)++;
 *
 * Always go through an accessor: the name alone holds only the first value. Alignment is kept up
 * to 64. */
#ifndef ANTLER_VARIABLE_H
#define ANTLER_VARIABLE_H

#include <antler/chip.h>

#define ANT_PER_CLUSTER __attribute__((section("ant_per_cluster")))
#define ANT_PER_HART __attribute__((section("ant_per_hart")))

void *ant__cluster_copy(const volatile void *variable, unsigned cluster) __attribute__((const));
void *ant__hart_copy(const volatile void *variable, unsigned hart) __attribute__((const));

/* Each is an lvalue. */
#define ant_cluster_variable_in(name, cluster)                                                     \
    (*(__typeof__(name) *)ant__cluster_copy(&(name), cluster))
#define ant_hart_variable_in(name, hart) (*(__typeof__(name) *)ant__hart_copy(&(name), hart))
#define ant_cluster_variable(name) ant_cluster_variable_in(name, ant_cluster())
#define ant_hart_variable(name) ant_hart_variable_in(name, ant_hart())

#endif
