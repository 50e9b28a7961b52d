/* How a part of the runtime keeps state for each hart or cluster: in a variable that is declared
 * ANT_PER_HART or ANT_PER_CLUSTER, as a program's would be. These give a copy's address, inline and
 * unchecked. */
#ifndef RUNTIME_KERNEL_VARIABLES_H
#define RUNTIME_KERNEL_VARIABLES_H

#include "runtime/kernel/chip.h"

#define ant__copy_at(variable, offset)                                                             \
    ((__typeof__(variable) *)((uintptr_t)(&(variable)) + (offset)))

#define ant__per_hart(variable, hart) ant__copy_at(variable, (hart)->hart_offset)
#define ant__per_cluster(variable, hart) ant__copy_at(variable, (hart)->cluster_offset)
#define ant__in_cluster(variable, index) ant__copy_at(variable, ant__chip.entries[index].offset)
/* Cluster 0's copy, for what the whole chip shares. */
#define ant__in_root(variable) ant__copy_at(variable, ant__chip.root_offset)

/* The linker's bounds for the variables themselves, which hold the copies' first values. */
extern const char __start_ant_per_cluster[], __stop_ant_per_cluster[];
extern const char __start_ant_per_hart[], __stop_ant_per_hart[];

#endif
