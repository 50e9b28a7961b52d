/* Goes through the states that the steps left. Every body must have kept its mass and moved by its
 * new velocity. For a sample, that velocity is worked out again. All must match exactly. */
#include <math.h>

#include "apps/calxeda/nbody/nbody.h"
#include "apps/helpers/share.h"

/* The sample is a body in every so many, at most. That is odd, so that it falls on every place in
 * a kernel's registers. */
enum { SPARSEST = 15, SMALLEST_SAMPLE = 128 };

/* Further apart, the cube of two bodies' distance overflows. */
#define FURTHEST 1e12F

struct audit {
    struct nbody_step step;
    size_t number, every;
    ant_atomic_t wrong, escaped;
};

static bool has_right_velocity(const struct nbody_step *step, size_t i) {
    const struct nbody_body *body = &step->from[i];
    float acceleration[3] = {0};
    for (const struct nbody_body *other = step->from; other < step->from + step->bodies; other++) {
        float gap[3], square = step->laws.softening_squared;
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++) {
            gap[axis] = other->at[axis] - body->at[axis];
            square = fmaf(gap[axis], gap[axis], square);
        }
        float strength = other->mass / (square * sqrtf(square));
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++)
            acceleration[axis] = fmaf(strength, gap[axis], acceleration[axis]);
    }
    bool right = true;
    for (int axis = 0; axis < 3; axis++)
        right &= step->to[i].velocity[axis] ==
                 fmaf(acceleration[axis], step->laws.dt, body->velocity[axis]);
    return right;
}

static void check_body(void *argument, size_t i) {
    struct audit *audit = argument;
    const struct nbody_body *old = &audit->step.from[i], *new = &audit->step.to[i];
    bool right = new->mass == old->mass, near = true;
    for (int axis = 0; axis < 3; axis++) {
        right &= new->at[axis] == fmaf(new->velocity[axis], audit->step.laws.dt, old->at[axis]);
        near &= fabsf(new->at[axis]) <= FURTHEST;
    }
    if (!near || (i + audit->number) % audit->every == 0)
        right &= has_right_velocity(&audit->step, i);
    if (!right)
        ant_atomic_add(&audit->wrong, 1);
    if (!near)
        ant_atomic_add(&audit->escaped, 1);
}

bool nbody_check(const struct nbody_step *first, size_t steps) {
    struct audit audit = {*first, .every = smaller(first->bodies / SMALLEST_SAMPLE | 1, SPARSEST)};
    for (audit.number = 1; audit.number <= steps; audit.number++) {
        ant_fork(ANT_ALL_CLUSTERS, check_body, &audit, first->bodies);
        if (ant_atomic_load(&audit.wrong))
            return false;
        if (ant_atomic_load(&audit.escaped))
            ant_app_refuse("in step %zu a body flies beyond %g, where single precision overflows; "
                           "lower dt or raise softening",
                           audit.number, (double)FURTHEST);
        audit.step.from = audit.step.to;
        audit.step.to += first->bodies;
    }
    return true;
}
