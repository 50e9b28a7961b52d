/* What every interrupt ends with. The runtime's own wake-ups come only this far. */
#include "runtime/kernel/irq/interrupt.h"

#include "runtime/kernel/irq/slice.h"

void ant__interrupts_start(void) {
    if (!HAL_BOARD_HAS_INTERRUPTS)
        return;
    hal_alarms_start(hal_self);
    hal_interrupts_enable();
}

void ant__allow_preemption(void) {
    hal_store(&ant__current->is_sliced, true);
}

static OUT_OF_LINE bool finish(struct hart *self, bool may_switch) {
    if (self->handled || self->claimed)
        hal_wake_self(&self->hal);
    if (self->handled)
        ant__end_timer(self);
    if (self->claimed)
        ant__end_line(self);
    /* Acquire: the request, or the new thread. */
    if (hal_load(&self->hal.is_interrupted) && hal_swap(&self->hal.is_interrupted, false))
        ant__serve_line_request(self);
    bool gives_way = ant__tick(self, may_switch);
    hal_set_alarms(&self->hal);
    return gives_way;
}

bool ant__end_interrupt(struct hal_hart *hal, uintptr_t pc, uintptr_t ra) {
    struct hart *self = (struct hart *)hal;
    if (unlikely(!HAL_BOARD_HAS_INTERRUPTS || !hal_is_preemptible(pc, ra)))
        return finish(self, false);
    if (unlikely(((uintptr_t)self->handled | self->claimed | hal_load(&hal->is_interrupted)) ||
                 !ant__begin_next_slice(self)))
        return finish(self, true);
    hal_set_alarms(hal);
    return true;
}
