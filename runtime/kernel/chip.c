#include "runtime/kernel/chip.h"

#include "runtime/kernel/options.h"

struct chip ant__chip;
__thread struct ant__thread *ant__current HAL_HOT_TLS;

struct options ant__options = {
    .cluster_harts = 16,
    .scratch = 2 << 20,
    .stack = 16 << 10,
    .format = "text",
    .chip = "default",
};

/* Apart from its reader, into which GCC would fold this value even though it is weak. */
__attribute__((weak)) const size_t ant__main_stack_size = 8 << 20;

unsigned ant_harts(void) {
    return ant__chip.harts;
}

unsigned ant_clusters(void) {
    return ant__chip.clusters;
}

const struct cluster_entry *ant__cluster_entry(unsigned cluster) {
    if (cluster >= ant__all_clusters())
        ant_panic("there is no cluster %d: the last is %u", (int)cluster, ant__all_clusters() - 1);
    return &ant__chip.entries[cluster];
}

struct hart *ant__existing_hart(unsigned index) {
    if (index >= hal_machine.hart_count)
        ant_panic("there is no hart %d: the last is %u", (int)index, hal_machine.hart_count - 1);
    return ant__hart(index);
}

unsigned ant_cluster_harts(unsigned cluster) {
    return ant__cluster_entry(cluster)->harts;
}

unsigned ant_cluster_first_hart(unsigned cluster) {
    return ant__cluster_entry(cluster)->first_hart;
}

unsigned ant_main_hart(void) {
    return hal_machine.main_hart;
}

unsigned ant_hart_in_cluster(void) {
    return ant_hart() - ant__self()->cluster->first_hart;
}

uint64_t ant_cycles_per_second(void) {
    return hal_clock_hz();
}
