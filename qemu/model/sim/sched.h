/* The scheduler: which hart runs, and for how long. */
#ifndef MODEL_SIM_SCHED_H
#define MODEL_SIM_SCHED_H

#include "sim/model.h"

void sched_start(void);
/* Once, after that: the hart to run first. */
struct hart *sched_first(void);
/* Puts the running hart in the queue at `time`, and returns when it is the earliest. */
void sched_switch(struct hart *hart, uint64_t time);

/* Returns when no other hart is before `time`. Others may run meanwhile, so call it before looking
 * at shared state. */
static inline void sched_order_strictly(struct hart *hart, uint64_t time) {
    if (model.others_at < time)
        sched_switch(hart, time);
}

void sched_end_turn(struct hart *hart, uint64_t time);

/* The same, before a booking of bandwidth, but only once in a turn of several bookings. Turns of
 * equal time would starve the same harts at a full port in every round; those of equal number share
 * it as a queue does. A phase still ends up to a turn late, so a turn is a small part of the phase
 * so far. */
static inline void sched_order_loosely(struct hart *hart, uint64_t time) {
    if (++hart->bookings > hart->booking_limit)
        sched_end_turn(hart, time);
}

/* Between segments. */
static inline void sched_yield_to_earlier(struct hart *hart) {
    sched_order_strictly(hart, hart->clock);
}

void sched_end_quantum(struct hart *hart);
void sched_shrink_quantum(struct hart *hart);
/* Returns false on a deadlock. */
bool sched_sleep(struct hart *hart, enum hal_activity activity, uint64_t deadline);
/* The wake-up reaches the sleeper at cycle `arrival`. */
void sched_wake(struct hart *waker, struct hart *sleeper, uint64_t arrival);

/* Of the running hart. All but the end of a time slice end a sleep too. */
void sched_set_interrupt(struct hart *hart, enum interrupt_source source, uint64_t time);
/* The interrupt reaches its target at cycle `arrival`. */
void sched_interrupt(struct hart *sender, struct hart *target, uint64_t arrival);

/* Suspends a hart that would repeat that iteration `max_count` times, or until a word changes, and
 * then charges it for the iterations. It also returns now and then for no reason, as the host may
 * have written the word. */
void sched_spin(struct hart *hart, const struct iteration *iteration, uint64_t max_count);
/* Resumes it with its first iteration from `time` on. */
void sched_end_spin(struct hart *writer, struct hart *spinner, uint64_t time);
/* Brings a suspended spinner's counts up to `time`. It does nothing to any other hart. */
void sched_skip_iterations(struct hart *hart, uint64_t time);

/* Makes an unscheduled hart ready, as if woken at `now` for no reason. */
void sched_force_wake(struct hart *hart, uint64_t now);

/* shuffle.c. Takes the place of sched_yield_to_earlier(). */
void shuffle(struct hart *hart);

#endif
