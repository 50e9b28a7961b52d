/* A spin loop may count its iterations, as libgomp's does before it sleeps. Such a loop can be
 * skipped too, if the counter is moved on by as much. */
#ifndef MODEL_CPU_SPIN_COUNTER_H
#define MODEL_CPU_SPIN_COUNTER_H

#include "isa/segment.h"
#include "sim/model.h"

struct spin_counter {
    unsigned reg;
    int64_t step;
    uint64_t iterations; /* that can pass before any branch might go another way */
};

/* For a hart at the start of a loop, whose instructions write the registers `written`. Those in
 * `changing` differ between iterations. Returns false unless that is one register, which the loop
 * only increments, and compares with constants. */
bool spin_counter_find(const struct hart *hart, const struct instruction *const *loop, size_t count,
                       uint64_t written, uint64_t changing, struct spin_counter *counter);

void spin_counter_advance(struct hart *hart, const struct spin_counter *counter,
                          uint64_t iterations);

#endif
