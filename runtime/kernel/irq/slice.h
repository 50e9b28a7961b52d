/* Time slices, for the threads that may be pre-empted: pthreads, OpenMP's and Linux's.
 *
 * A hart ticks only while it has several threads and is awake. A tick that comes while the thread
 * is in the runtime switches nothing, and is tried again a little later. So the runtime's paths pay
 * nothing for pre-emption. */
#ifndef RUNTIME_KERNEL_IRQ_SLICE_H
#define RUNTIME_KERNEL_IRQ_SLICE_H

#include "runtime/kernel/scheduler.h"

/* After a thread that may be pre-empted has been given to that hart. */
void ant__share_hart(unsigned hart);

/* Lets the caller be pre-empted. Calling it is what makes an image take interrupts. */
void ant__allow_preemption(void);

/* Both of those, for the maker of such a thread. One from ant_thread_create() stays cooperative. */
static inline void ant__slice_with(unsigned hart) {
    if (!ant__in_thread() && !ant__current->is_sliced) {
        ant__allow_preemption();
        if (hart != ant_hart())
            ant__share_hart(ant_hart());
    }
    ant__share_hart(hart);
}

static inline bool ant__is_shared(const struct hart *hart) {
    return hal_load(&hart->run_queue.load) + hal_load(&hart->primary.is_sliced) > 1;
}

static inline bool ant__is_awaited(struct hart *self) {
    const struct ant__thread *running = self->run_queue.last->next;
    return running->is_sliced &&
           (running->next != running || ant__may_have_woken(&self->run_queue));
}

/* The usual tick: the slice has ended, and another thread is ready for the next. */
static inline bool ant__begin_next_slice(struct hart *self) {
    uint64_t now = hal_cycles_of(&self->hal);
    if (unlikely(now < self->hal.slice_end || !ant__is_awaited(self)))
        return false;
    self->hal.slice_end = now + self->slice_cycles;
    return true;
}

/* Starts, ends or renews the slice, on any interrupt. Returns whether the thread is to give way.
 * The caller then calls hal_set_alarms(). */
bool ant__tick(struct hart *self, bool may_switch);

#endif
