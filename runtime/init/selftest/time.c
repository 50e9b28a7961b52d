/* Time: the counter runs, also while a hart sleeps, and an interrupt or a deadline ends a sleep. */
#include "runtime/init/selftest/lockstep.h"

enum { READINGS = 64 };
enum { SKEW = 1000, SHORT_SLEEP = 2000, LONG_SLEEP = 8000 }; /* cycles */

#ifndef hal_pending_interrupts /* not RISC-V */
#define hal_pending_interrupts() 0U
#define HAL_PENDING_SOFTWARE 0U
#define HAL_PENDING_TIMER 0U
#endif

static const char stops[] =
    "sees hal_board_cycles() stop in wfi: read a counter that runs on, such as mtime";

void ant__check_counter(struct lockstep *test) {
    static const char stuck[] = "does not come back from hal_board_cycles()";
    static uint64_t coordinator_time;
    uint64_t first = hal_cycles();
    uint64_t last = first;
    for (size_t i = 0; i < READINGS || (last == first && i < ant__poll_limit() >> 8); i++) {
        uint64_t now = hal_cycles();
        ant__expect(now >= last, "sees hal_board_cycles() go back: are its halves read apart?");
        last = now;
    }
    ant__expect(last != first, "sees hal_board_cycles() stand still");
    ant__expect(hal_clock_hz() != 0, "gets 0 from hal_board_clock_hz()");
    if (ant__is_coordinator(test))
        coordinator_time = last;
    ant__step(test, stuck);
    ant__expect(hal_cycles() + SKEW >= coordinator_time,
                "has a clock that is behind the main hart's: does hal_board_cycles() stop in wfi?");
    ant__step(test, stuck);
}

/* Long enough that the time which a hart spends awake is a small part of it. */
static uint64_t long_sleep(void) {
    return ant__is_on_host_time() ? LONG_SLEEP + (hal_clock_hz() >> 7) : LONG_SLEEP;
}

/* All but the coordinator sleep. The far deadline keeps the check for deadlock from waking one.
 * Returns false if this hart's counter has meanwhile fallen behind the coordinator's. */
static bool sleep_until_woken(struct lockstep *test) {
    static hal_word_t woken_step;
    static uint64_t woken_at;
    if (ant__is_coordinator(test)) {
        uint64_t end = hal_cycles() + long_sleep();
        for (size_t polls = ant__poll_limit() >> 6; polls; polls--) /* until they are asleep */
            hal_load(&woken_step);
        for (size_t polls = ant__poll_limit(); polls && hal_cycles() < end; polls--)
            continue;
        woken_at = hal_cycles();
        hal_publish(&woken_step, test->step); /* release: that time */
        hal_wake(0, hal_machine.hart_count);
    }
    while (hal_load_acquire(&woken_step) != test->step)
        hal_sleep_until(HAL_NEVER / 2);
    bool has_counted = hal_cycles() + SKEW >= woken_at;
    ant__step(test, "sleeps on: hal_board_interrupt() does not end its hal_board_idle()");
    return has_counted;
}

static void expect_counting(struct lockstep *test, bool has_counted) {
    const char *promise = test->promise;
    test->promise = "counter";
    ant__expect(has_counted, stops);
    ant__step(test, stops);
    test->promise = promise;
}

static void keep_early_wake_up(struct lockstep *test) {
    static const char lost[] = "loses a wake-up that comes before its sleep";
    if (ant__is_coordinator(test))
        hal_wake(0, hal_machine.hart_count);
    ant__step(test, lost);
    if (!ant__is_coordinator(test))
        hal_sleep_until(HAL_NEVER / 2);
    ant__step(test, lost);
}

static void wake_the_others(struct lockstep *test) {
    expect_counting(test, sleep_until_woken(test));
    for (uint64_t end = hal_cycles() + SHORT_SLEEP;
         !ant__is_coordinator(test) && hal_cycles() < end;)
        hal_sleep_until(end);
    ant__step(test, "sleeps on: its hal_board_idle() does not end at the deadline");
    keep_early_wake_up(test);
}

static bool becomes_pending(unsigned long interrupt) {
    for (size_t polls = ant__poll_limit() >> 6; polls; polls--)
        if (hal_pending_interrupts() & interrupt)
            return true;
    return false;
}

/* Whether hal_board_idle() sets the timer, and that then expires on time while the hart is awake.
 * The hart interrupts itself first, so that no fault of the timer can leave it asleep. */
static bool timer_follows_counter(uint64_t cycles) {
    hal_board_interrupt(hal_self->id);
    if (!becomes_pending(HAL_PENDING_SOFTWARE))
        return false;
    uint64_t start = hal_cycles();
    hal_board_idle(hal_self, start + cycles);
    bool is_early = false;
    for (size_t polls = ant__poll_limit(); polls && hal_cycles() - start < cycles; polls--)
        is_early = is_early || (hal_pending_interrupts() & HAL_PENDING_TIMER &&
                                hal_cycles() - start < cycles / 2);
    return !is_early && becomes_pending(HAL_PENDING_TIMER);
}

/* A lone hart has only its timer to compare the counter with. If the two agree while it is awake,
 * but the timer ends a sleep of which the counter has seen little, the counter has stopped. */
static bool counts_alone(void) {
    uint64_t cycles = long_sleep();
    if (hal_timing() != HAL_NATIVE || !timer_follows_counter(cycles))
        return true;
    uint64_t start = hal_cycles();
    hal_board_idle(hal_self, start + cycles);
    bool has_expired = hal_pending_interrupts() & HAL_PENDING_TIMER;
    return !has_expired || hal_cycles() - start >= cycles / 2;
}

void ant__check_wake_up(struct lockstep *test) {
    if (hal_machine.hart_count == 1) {
        expect_counting(test, counts_alone());
        return;
    }
    wake_the_others(test);
    test->coordinator = (test->coordinator + 1) % hal_machine.hart_count;
    wake_the_others(test);
}

/* With interrupts still masked, so that a broken port takes no trap. Under the model, the device
 * stands in for the timer. */
void ant__check_interrupts(struct lockstep *test) {
    struct hal_hart *self = hal_self;
    if (HAL_BOARD_HAS_INTERRUPTS && hal_timing() == HAL_NATIVE) {
        hal_board_set_timer(self, hal_cycles() + SHORT_SLEEP);
        ant__expect(becomes_pending(HAL_PENDING_TIMER),
                    "gets no interrupt from hal_board_set_timer()");
        hal_board_set_timer(self, HAL_NEVER);
        ant__expect(!(hal_pending_interrupts() & HAL_PENDING_TIMER),
                    "cannot turn its timer off with hal_board_set_timer()");
        hal_board_interrupt(self->id);
        ant__expect(becomes_pending(HAL_PENDING_SOFTWARE), "cannot interrupt itself");
        hal_board_acknowledge(self);
        size_t polls = ant__poll_limit() >> 6;
        while (hal_pending_interrupts() & HAL_PENDING_SOFTWARE && polls)
            polls--;
        ant__expect(polls, "is still interrupted after hal_board_acknowledge()");
    }
    if (HAL_BOARD_UART_IRQ >= 0 && ant__is_coordinator(test)) {
        hal_board_irq_enable(self, (unsigned)HAL_BOARD_UART_IRQ, true);
        ant__expect((int)hal_board_irq_claim(self) != HAL_BOARD_UART_IRQ,
                    "claims the UART's line before hal_board_listen()");
        hal_board_irq_enable(self, (unsigned)HAL_BOARD_UART_IRQ, false);
    }
    ant__step(test, "does not come back from its interrupt controller");
}
