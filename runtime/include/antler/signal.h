/* Signals: one hart waits for something to have happened, once.
 *
 * A zeroed signal is not set. One hart may wait for it, and it must live until that wait has
 * returned. What the setter wrote before is visible after the wait. */
#ifndef ANTLER_SIGNAL_H
#define ANTLER_SIGNAL_H

#include "hal/hal.h"

typedef struct {
    hal_word_t future;
} ant_signal_t;

void ant_signal_set(ant_signal_t *signal);
bool ant_signal_is_set(const ant_signal_t *signal);

/* Runs forked tasks while it waits, and leaves the signal ready for use again. */
void ant_signal_wait(ant_signal_t *signal);
/* A task that it has begun may make it late. */
bool ant_signal_wait_until(ant_signal_t *signal, uint64_t cycle);

#endif
