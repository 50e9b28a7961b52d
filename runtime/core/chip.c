#include "runtime/core/chip.h"

#include "runtime/core/options.h"
#include "runtime/sync/wait.h"
#include "runtime/tasks/tasks.h"

struct chip ant__chip;
bool ant__streams_are_shared;
__thread struct ant__context *ant__running HAL_HOT_TLS;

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

void ant_sleep(uint64_t cycles) {
    uint64_t now = hal_cycles();
    uint64_t until = cycles < HAL_NEVER / 2 - now ? now + cycles : HAL_NEVER / 2;
    ANT__WAIT_UNTIL(hal_cycles() >= until, "its sleep to end", .deadline = until);
}

void ant__wake_leaders(void) {
    const struct cluster_entry *end = ant__chip.entries + ant__chip.clusters;
    for (const struct cluster_entry *entry = ant__chip.entries; entry < end; entry++)
        hal_wake(entry->first_hart, 1);
}

static void check_in(void *unused) {
    (void)unused;
}

void ant__run_hart(void) {
    ant__running = &ant__self()->own;
    hal_context_adopt(&ant__running->hal);
    ant__deque_adopt();
    if (ant__options.prelude)
        ant__options.prelude();
    if (ant_hart() != hal_machine.main_hart)
        ant__work_for_ever();
    /* No program should time the harts' start. */
    ant_on_all(check_in, NULL);
    ant__run_program();
}
