/* Timers. A timer's handler is an interrupt's: <antler/irq.h> says what it may do.
 *
 * A timer belongs to the hart that has started it until it has stopped, and must stay where it is.
 * A zeroed one is stopped. So is a one-shot timer, from when its handler is called. */
#ifndef ANTLER_TIMER_H
#define ANTLER_TIMER_H

#include <antler/team.h>

typedef struct ant_timer {
    struct ant_timer *next;
    struct ant_timer *repeats; /* itself, if it is periodic */
    ant_fn *handler;
    void *argument;
    uint64_t due, period;
    struct hal_hart *hart;
} ant_timer_t;

/* Calls the handler on this hart at that cycle, and then every `period` cycles unless that is 0. A
 * call whose cycle has passed when the last one ends is left out. A timer that is running starts
 * anew. Returns false if the board has no timer interrupt. */
bool ant_timer_start(ant_timer_t *timer, uint64_t cycle, uint64_t period, ant_fn *handler,
                     void *argument);

/* Returns whether it was running. */
bool ant_timer_stop(ant_timer_t *timer);

#endif
