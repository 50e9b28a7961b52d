#include "runtime/memory/variables.h"

#include "runtime/core/chip.h"

static size_t offset_in(const volatile void *pattern, const char *start, const char *end,
                        const char *level) {
    size_t offset = (uintptr_t)pattern - (uintptr_t)start;
    if (offset >= (uintptr_t)end - (uintptr_t)start)
        ant_panic("the variable at %p is not %s", (const void *)pattern, level);
    return offset;
}

void *ant__cluster_copy(const volatile void *pattern, unsigned cluster) {
    const struct cluster *home =
        cluster == ant_cluster() ? ant__self()->cluster : ant__cluster_entry(cluster)->cluster;
    return home->variables +
           offset_in(pattern, __start_ant_per_cluster, __stop_ant_per_cluster, "ANT_PER_CLUSTER");
}

void *ant__hart_copy(const volatile void *pattern, unsigned hart) {
    const struct hart *home = hart == ant_hart() ? ant__self() : ant__existing_hart(hart);
    return home->variables +
           offset_in(pattern, __start_ant_per_hart, __stop_ant_per_hart, "ANT_PER_HART");
}
