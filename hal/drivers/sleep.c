/* Sleep and wake without the chip device.
 *
 * A word in memory says whether a hart has been woken; the interrupt only makes it look. So no
 * wake-up is lost, whenever the interrupt is cleared and even if `wfi` does nothing. */
#include "hal/hal.h"

enum { AWAKE, WOKEN, ASLEEP, ASLEEP_WITH_DEADLINE };
enum { WATCHES_A_SECOND = 4 };

static hal_word_t deadlocked;

static void wake_by_unit(size_t first, size_t end) {
    size_t self = hal_self->index;
    if (self < first || self >= end) {
        hal_board_wake(first, end - first);
        return;
    }
    if (first < self)
        hal_board_wake(first, self - first);
    if (self + 1 < end)
        hal_board_wake(self + 1, end - self - 1);
}

void hal_native_wake(size_t first, size_t count) {
    if (HAL_BOARD_HAS_WAKE_UNIT) {
        wake_by_unit(first, first + count);
        return;
    }
    for (size_t i = first; i < first + count; i++) {
        struct hal_hart *hart = hal_machine.harts[i];
        /* Releases what the sleeper was waiting for. */
        if (hart != hal_self && hal_swap(&hart->sleep_state, WOKEN) >= ASLEEP)
            hal_board_interrupt(hart->id);
    }
}

/* Returns how often all harts have gone to sleep, or 0 if one is not asleep for good. */
static hal_word_t census(void) {
    hal_word_t sleeps = 0;
    for (unsigned i = 0; i < hal_machine.hart_count; i++) {
        /* Acquire: the count belongs to this sleep or a later one. */
        if (hal_load_acquire(&hal_machine.harts[i]->sleep_state) != ASLEEP)
            return 0;
        sleeps += hal_load_acquire(&hal_machine.harts[i]->sleeps);
    }
    return sleeps;
}

/* Harts are looked at one by one. But if each is in the same sleep on two rounds, all were asleep
 * at once between the rounds, and nobody was left to wake them. */
static bool is_deadlocked(void) {
    hal_word_t sleeps = census();
    return sleeps && sleeps == census();
}

static bool tell_of_deadlock(struct hal_hart *self) {
    hal_store(&deadlocked, true);
    self->knows_of_deadlock = true;
    return false;
}

void hal_wake_self(struct hal_hart *self) {
    if (hal_has_device(self))
        hal_ring(HAL_DEVICE_WAKE_SELF);
    else if (HAL_BOARD_HAS_WAKE_UNIT)
        hal_board_wake(self->index, 1);
    else
        hal_swap(&self->sleep_state, WOKEN);
}

bool hal_native_sleep(uint64_t deadline) __attribute__((weak, alias("hal_sleep_on_board")));

bool hal_sleep_on_board(uint64_t deadline) {
    struct hal_hart *self = hal_self;
    if (HAL_BOARD_HAS_WAKE_UNIT)
        return hal_board_sleep(self, deadline);
    bool watches =
        deadline == HAL_NEVER && self->index == hal_machine.main_hart && !self->knows_of_deadlock;
    hal_word_t asleep = deadline == HAL_NEVER ? ASLEEP : ASLEEP_WITH_DEADLINE;

    if (hal_load(&deadlocked) && !self->knows_of_deadlock)
        return tell_of_deadlock(self);
    hal_store(&self->sleeps, hal_load(&self->sleeps) + 1);
    /* Not a swap: a hart that has been woken must never look asleep to the census. */
    if (hal_compare_swap(&self->sleep_state, AWAKE, asleep) == AWAKE) {
        while (hal_load(&self->sleep_state) != WOKEN && !hal_is_pending(self->external) &&
               (deadline == HAL_NEVER || hal_board_cycles() < deadline)) {
            if (watches && hal_board_cycles() >= self->watchdog) {
                if (is_deadlocked())
                    return tell_of_deadlock(self);
                self->watchdog = hal_board_cycles() + hal_board_clock_hz() / WATCHES_A_SECOND;
            }
            hal_board_idle(self, watches ? self->watchdog : deadline);
        }
    }
    /* A swap, not a store: it acquires from every waker whose WOKEN it overwrites. */
    hal_swap(&self->sleep_state, AWAKE);
    return true;
}
