#include "runtime/kernel/variables.h"

static void *copy_of(const volatile void *variable, uintptr_t offset, const char *start,
                     const char *end, const char *level) {
    if ((uintptr_t)variable - (uintptr_t)start >= (uintptr_t)end - (uintptr_t)start)
        ant_panic("the variable at %p is not %s", (const void *)variable, level);
    return (void *)((uintptr_t)variable + offset);
}

void *ant__cluster_copy(const volatile void *variable, unsigned cluster) {
    uintptr_t offset = cluster == ant_cluster() ? ant__self()->cluster_offset
                                                : ant__cluster_entry(cluster)->offset;
    return copy_of(variable, offset, __start_ant_per_cluster, __stop_ant_per_cluster,
                   "ANT_PER_CLUSTER");
}

void *ant__hart_copy(const volatile void *variable, unsigned hart) {
    const struct hart *home = hart == ant_hart() ? ant__self() : ant__existing_hart(hart);
    return copy_of(variable, home->hart_offset, __start_ant_per_hart, __stop_ant_per_hart,
                   "ANT_PER_HART");
}
