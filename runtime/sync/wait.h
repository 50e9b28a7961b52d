/* Waiting. There is one way: poll briefly, then sleep until woken, and look again.
 *
 * Whoever makes a condition true wakes the hart that waits for it, afterwards. A wake-up that
 * comes before the sleep is kept, so none is lost between the look and the sleep. */
#ifndef RUNTIME_SYNC_WAIT_H
#define RUNTIME_SYNC_WAIT_H

#include "runtime/core/chip.h"
#include "runtime/core/fail.h"

/* What a hart waits for, as a deadlock's report will put it. */
struct wait {
    const char *what;
    const void *object;
    bool for_data; /* it counts as communication */
    unsigned turns;
};

/* One turn of a wait. */
static inline void ant__pause(struct wait *wait) {
    struct hart *self = ant__self();
    if (wait->turns < self->hal.spins) {
        wait->turns++;
        return;
    }
    self->waits_for = wait->what;
    self->waits_on = wait->object;
    if (!hal_sleep(wait->for_data))
        ant__deadlock();
}

/* The same, for a wait that takes locks between looking and pausing. Waiting for one of those may
 * have used up the wake-up that was meant for this wait, so then it looks again first. */
static inline void ant__pause_between_errands(struct wait *wait) {
    struct hart *self = ant__self();
    if (self->waited_for_lock)
        self->waited_for_lock = false;
    else
        ant__pause(wait);
}

/* The arguments after the condition initialise a struct wait. */
#define ANT__WAIT_UNTIL(condition, ...)                                                            \
    for (struct wait wait_ = {.what = __VA_ARGS__}; !(condition);)                                 \
    ant__pause(&wait_)

/* A cell hands one value to one hart, which the giver need not know. It holds 0, then perhaps an
 * odd number that names the waiter, and at last the value, which is even and not 0. */
enum { ANT__CELL_SET = 2 };

static inline bool ant__is_value(hal_word_t content) {
    return content && !(content & 1);
}

/* Releases the giver's earlier stores. The cell may be gone as soon as the swap is done. */
static inline void ant__cell_put(hal_word_t *cell, hal_word_t value) {
    hal_word_t old = hal_swap(cell, value);
    if (old & 1)
        hal_wake((unsigned)(old >> 1), 1);
}

/* Asks to be woken by the put. Returns the old content. */
static inline hal_word_t ant__cell_watch(hal_word_t *cell) {
    return hal_compare_swap(cell, 0, (hal_word_t)ant_hart() << 1 | 1);
}

/* Waits for the value, as for data, and leaves the cell empty. */
static inline hal_word_t ant__cell_take(hal_word_t *cell, const char *what, const void *object) {
    hal_word_t content = ant__cell_watch(cell);
    if (!ant__is_value(content))
        ANT__WAIT_UNTIL(ant__is_value(content = hal_load_acquire(cell)), what, object, true);
    hal_store(cell, 0);
    return content;
}

#endif
