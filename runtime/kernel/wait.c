#include "runtime/kernel/wait.h"

void ant__wait_asleep(bool for_data, uint64_t deadline) {
    struct hart *self = ant__self();
    if (self->slept_for_spinlock)
        self->slept_for_spinlock = false;
    else if (deadline)
        hal_sleep_until(deadline);
    else
        ant__sleep(for_data);
}

void ant__wait_slowly(struct wait *wait) {
    ant__refuse_in_handler(ant__self());
    ant__wait_begin(wait->name, wait->object);
    wait->may_be_queued = wait->queue;
    /* Acquire: whatever the flag was set for. From here on, a new cause sets it again. */
    if (hal_load(&ant__self()->need_resched))
        hal_swap(&ant__self()->need_resched, false);
    ant__block_fn *block = (ant__block_fn *)hal_load(&ant__chip.block);
    if (block)
        block(wait);
    else
        ant__wait_asleep(wait->for_data, wait->deadline);
}

void ant_sleep(uint64_t cycles) {
    uint64_t until;
    if (__builtin_add_overflow(hal_cycles(), cycles, &until))
        until = HAL_NEVER;
    ANT__WAIT_UNTIL(hal_cycles() >= until, "its sleep to end",
                    .deadline = until == HAL_NEVER ? 0 : until);
}

void ant__wake_leaders(void) {
    const struct cluster_entry *end = ant__chip.entries + ant__chip.clusters;
    for (const struct cluster_entry *entry = ant__chip.entries; entry < end; entry++)
        hal_wake(entry->first_hart, 1);
}
