/* What the microbenchmarks share: choosing a hart, timing many, and rounding figures. */
#ifndef APPS_HELPERS_MEASURE_H
#define APPS_HELPERS_MEASURE_H

#include <antler/app.h>

/* Runs the function on hart 0, even if `main` is elsewhere, while the others wait. */
void on_first_hart(ant_fn *function, void *argument);

/* Gives harts that have begun to wait the time to stop polling, which may take a shared bus. */
static inline void wait_for_idle_harts(void) {
    ant_sleep(4000);
}

/* At least 1, for a clock may be coarse. */
static inline uint64_t cycles_since(uint64_t start) {
    uint64_t now = ant_cycles();
    return now > start ? now - start : 1;
}

/* Runs the function on the first `harts` harts at once, and returns the cycles from the first
 * one's start to the last one's end. */
uint64_t time_harts(unsigned harts, ant_fn *function, void *argument);

/* Of what happens `per_cycle` times a cycle. */
double millions_a_second(double per_cycle);

/* The nearest whole number that a result's list can hold. */
int32_t whole(double value);

/* A result, to two decimal places. */
void result_rounded(const char *name, double value);

#endif
