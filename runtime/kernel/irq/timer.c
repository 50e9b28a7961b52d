/* Each hart's timers, in a list by their due cycles. One interrupt serves one timer. */
#include "runtime/kernel/irq/interrupt.h"

ANT__NEEDS_INTERRUPTS;

/* Stands for a timer that is not to be touched after its handler, which may have reused it. */
static ant_timer_t one_shot;

static void insert(struct hart *self, ant_timer_t *timer) {
    ant_timer_t **link = &self->timers;
    while (*link && (*link)->due <= timer->due)
        link = &(*link)->next;
    timer->next = *link;
    *link = timer;
}

static bool take_out(struct hart *self, ant_timer_t *timer) {
    if (self->handled == timer) {
        self->handled = &one_shot;
        return true;
    }
    ant_timer_t **link = &self->timers;
    while (*link && *link != timer)
        link = &(*link)->next;
    if (!*link && timer->hart && timer->hart != &self->hal &&
        (timer->period || timer->due > hal_cycles()))
        ant_panic("the timer at %p belongs to hart %u", (void *)timer, timer->hart->index);
    bool was_running = *link;
    if (was_running)
        *link = timer->next;
    return was_running;
}

static void note_first(struct hart *self) {
    self->hal.alarm_at = self->timers ? self->timers->due : HAL_NEVER;
}

bool ant_timer_start(ant_timer_t *timer, uint64_t cycle, uint64_t period, ant_fn *handler,
                     void *argument) {
    if (!HAL_BOARD_HAS_INTERRUPTS)
        return false;
    struct hart *self = ant__self();
    unsigned long interrupts = hal_interrupts_mask();
    take_out(self, timer);
    *timer = (ant_timer_t){NULL,      period ? timer : &one_shot, handler, argument, cycle, period,
                           &self->hal};
    insert(self, timer);
    note_first(self);
    hal_set_alarms(&self->hal);
    hal_interrupts_restore(interrupts);
    return true;
}

bool ant_timer_stop(ant_timer_t *timer) {
    if (!HAL_BOARD_HAS_INTERRUPTS)
        return false;
    struct hart *self = ant__self();
    unsigned long interrupts = hal_interrupts_mask();
    bool was_running = take_out(self, timer);
    timer->hart = NULL;
    note_first(self);
    hal_set_alarms(&self->hal);
    hal_interrupts_restore(interrupts);
    return was_running;
}

void ant__timer_interrupt(struct hal_hart *hal) {
    if (hal_cycles_of(hal) < hal->alarm_at)
        return;
    struct hart *self = ant__begin_handler(hal);
    const ant_timer_t *timer = self->timers;
    self->timers = timer->next;
    self->handled = timer->repeats;
    timer->handler(timer->argument);
}

void ant__end_timer(struct hart *self) {
    ant_timer_t *timer = self->handled;
    self->handled = NULL;
    if (timer != &one_shot) {
        uint64_t now = hal_cycles();
        if (__builtin_add_overflow(timer->due, timer->period, &timer->due))
            timer->due = HAL_NEVER;
        if (timer->due <= now)
            timer->due += ((now - timer->due) / timer->period + 1) * timer->period;
        insert(self, timer);
    }
    note_first(self);
}
