/* Raising interrupts, and sleeping on a hart that takes them. */
#include "hal/hal.h"

void hal_alarms_start(struct hal_hart *self) {
    self->alarm_at = self->slice_end = HAL_NEVER;
    hal_acknowledge(self); /* the interrupt that started the hart */
    hal_set_alarms(self);
}

void hal_interrupt(unsigned index) {
    struct hal_hart *target = hal_machine.harts[index];
    hal_swap(&target->is_interrupted, true);
    if (hal_has_device(hal_self)) {
        hal_self->registers.argument[0] = index;
        hal_ring(HAL_DEVICE_INTERRUPT);
    } else {
        hal_native_wake(index, 1);
        hal_board_interrupt(target->id);
    }
}

/* A handler would clear the interrupt that is to end the `wfi`, so it runs only after that. Those
 * that a hart may get mean that it is not asleep for good. */
bool hal_native_sleep(uint64_t deadline) {
    struct hal_hart *self = hal_self;
    if (!self->alarm_at) /* selftest, before hal_alarms_start() */
        return hal_sleep_on_board(deadline);
    unsigned long state = hal_interrupts_mask();
    deadline = self->alarm_at < deadline ? self->alarm_at : deadline;
    bool may_be_woken =
        hal_sleep_on_board(deadline == HAL_NEVER && self->external ? HAL_NEVER / 2 : deadline);
    hal_set_alarms(self);
    if (hal_load(&self->is_interrupted)) /* the sleep may have cleared it */
        hal_board_interrupt(self->id);
    hal_interrupts_restore(state);
    return may_be_woken;
}
