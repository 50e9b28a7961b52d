/* A storm of timer interrupts on every hart, for any test that is compiled with this included. The
 * handlers use all that one may, on objects that the harts share, and the end counts it all up. */
#ifndef TESTS_TARGET_STORM_H
#define TESTS_TARGET_STORM_H

#include "target.h"

static ANT_PER_HART ant_timer_t storm_timer;
static ANT_PER_HART volatile double storm_sum;
static ant_semaphore_t storm_posts;
static ant_event_t storm_event;
static ant_atomic_t storm_ticks;

static void storm_tick(void *unused) {
    (void)unused;
    ant_hart_variable(storm_sum) = ant_hart_variable(storm_sum) + 0.5;
    ant_semaphore_post(&storm_posts, 1);
    ant_event_set(&storm_event);
    ant_atomic_add(&storm_ticks, 1);
}

/* Without the model, a cycle is a nanosecond, and an interrupt takes the host many thousands. */
static void storm_begin(void *unused) {
    uint64_t period =
        (hal_timing() == HAL_NATIVE ? 100000 : 1000) + 300 * ant_harts() + 37 * ant_hart();
    CHECK(ant_timer_start(&ant_hart_variable(storm_timer), 0, period, storm_tick, unused));
}

static void storm_end(void *sum) {
    CHECK(ant_timer_stop(&ant_hart_variable(storm_timer)));
    ant_atomic_add(sum, (size_t)(2 * ant_hart_variable(storm_sum)));
}

static __attribute__((constructor)) void storm_start(void) {
    ant_on_all(storm_begin, NULL);
}

static __attribute__((destructor)) void storm_stop(void) {
    ant_atomic_t sum = {0};
    ant_on_all(storm_end, &sum);
    size_t ticks = count_of(&storm_ticks);
    CHECK(ticks >= ant_harts() && count_of(&sum) == ticks && storm_posts.count == ticks);
}

#endif
