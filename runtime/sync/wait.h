/* Waiting. There is one way: poll briefly, then sleep until woken, and look again.
 *
 * Whoever makes a condition true wakes the hart that waits for it, afterwards. A wake-up that
 * comes before the sleep is kept, so none is lost between the look and the sleep. On a hart with
 * threads, the others run first: see runtime/threads/scheduler.c. */
#ifndef RUNTIME_SYNC_WAIT_H
#define RUNTIME_SYNC_WAIT_H

#include "runtime/core/chip.h"

_Noreturn void ant__deadlock(void) __attribute__((cold));

/* For a hart on which nothing can go on. */
static inline void ant__sleep(bool for_data, uint64_t deadline) {
    if (deadline)
        hal_sleep_until(deadline);
    else if (!hal_sleep(for_data))
        ant__deadlock();
}

/* One turn of a wait. */
static inline void ant__pause(struct wait *wait) {
    bool for_data = wait->for_data;
    uint64_t deadline = wait->deadline;
    struct hart *self = ant__self();
    hal_word_t among_threads = hal_load(&self->scheduler.pause);
    if (__builtin_expect(among_threads != 0, 0)) {
        ((ant__pause_fn *)among_threads)(wait);
    } else if (wait->turns < self->hal.spins) {
        wait->turns++;
    } else {
        if (!HAL_BOARD_GUARDS_STACKS)
            ant__check_stack(&self->own);
        const struct wait *during_sleep = wait;
        __asm__("" : "+r"(during_sleep)); /* or GCC 14 warns that it dangles afterwards */
        self->own.wait = during_sleep;
        ant__sleep(for_data, deadline);
    }
}

/* The same, for a wait that takes locks between looking and pausing. Waiting for one of those may
 * have used up the wake-up that was meant for this wait, so then it looks again first. */
static inline void ant__pause_between_errands(struct wait *wait) {
    if (ant__running->waited_for_lock) {
        ant__running->waited_for_lock = false;
        wait->turns = 0;
    } else {
        ant__pause(wait);
    }
}

/* The arguments after the condition initialise a struct wait. */
#define ANT__WAIT_UNTIL(condition, ...)                                                            \
    do {                                                                                           \
        if (condition)                                                                             \
            break;                                                                                 \
        struct wait wait_ = {.what = __VA_ARGS__};                                                 \
        do                                                                                         \
            ant__pause(&wait_);                                                                    \
        while (!(condition));                                                                      \
    } while (0)

/* Around a wait for any kind of lock, whose holder is in *owner. */
uint64_t ant__lock_wait_begins(const void *lock, const hal_word_t *owner);
void ant__lock_wait_ends(const void *lock, uint64_t since);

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

/* Waits for the value, as for data, and leaves the cell empty. TRACE looks for that store in the
 * function that receives. */
static inline __attribute__((always_inline)) hal_word_t
ant__cell_take(hal_word_t *cell, const char *what, const void *object) {
    hal_word_t content = ant__cell_watch(cell);
    if (!ant__is_value(content))
        ANT__WAIT_UNTIL(ant__is_value(content = hal_load_acquire(cell)), what, object, true);
    hal_store(cell, 0);
    return content;
}

#endif
