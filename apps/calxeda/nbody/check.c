/* Goes through the states that the steps left. Every body must have kept its mass and moved by its
 * new velocity, exactly.
 *
 * One wrong force would change the total momentum. If that has changed by more than rounding
 * usually does, all velocities are computed again and must match exactly. Otherwise only those are
 * that change too little to show in the total, and a sample, for errors that are equal and
 * opposite. */
#include <float.h>
#include <math.h>

#include "apps/calxeda/nbody/nbody.h"
#include "apps/helpers/reduce.h"
#include "apps/helpers/share.h"

/* The sample is a body in every so many, at most. That is odd, so that it falls on every place in
 * a kernel's registers. */
enum { SPARSEST = 15, SMALLEST_SAMPLE = 128 };

/* Further apart, the cube of two bodies' distance overflows. */
#define FURTHEST 1e12F

enum { VISIBLE = 16 }; /* an impulse of this many times the tolerance shows in the total */

struct checker {
    struct nbody_step step;
    size_t number, every;
    double visible;
    ant_atomic_t *escaped;
};

static double impulse(const struct nbody_step *step, size_t i, int axis) {
    return step->from[i].mass * ((double)step->to[i].velocity[axis] - step->from[i].velocity[axis]);
}

static double impulse_squared(const struct nbody_step *step, size_t i) {
    double x = impulse(step, i, 0), y = impulse(step, i, 1), z = impulse(step, i, 2);
    return x * x + y * y + z * z;
}

/* The square of the least impulse whose error would show in the total momentum. */
static double visible_impulse(const struct nbody_step *step) {
    double imbalance = 0, squares = 0;
    for (int axis = 0; axis < 3; axis++) {
        double total = 0;
        for (size_t i = 0; i < step->bodies; i++) {
            double momentum = (double)step->to[i].mass * step->to[i].velocity[axis];
            double change = impulse(step, i, axis);
            total += change;
            squares += momentum * momentum + (double)step->bodies * change * change;
        }
        imbalance += total * total;
    }
    double tolerance = (double)FLT_EPSILON * FLT_EPSILON * squares;
    return imbalance <= tolerance ? VISIBLE * VISIBLE * tolerance : INFINITY;
}

static bool has_right_velocity(const struct nbody_step *step, size_t i) {
    const struct nbody_body *body = &step->from[i];
    float acceleration[3] = {0};
    for (const struct nbody_body *other = step->from; other < step->from + step->bodies; other++) {
        float gap[3], square = step->physics.softening_squared;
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
                 fmaf(acceleration[axis], step->physics.dt, body->velocity[axis]);
    return right;
}

static bool body_is_right(const void *context, size_t i) {
    const struct checker *checker = context;
    const struct nbody_step *step = &checker->step;
    const struct nbody_body *old = &step->from[i], *new = &step->to[i];
    bool right = new->mass == old->mass, near = true;
    for (int axis = 0; axis < 3; axis++) {
        right &= new->at[axis] == fmaf(new->velocity[axis], step->physics.dt, old->at[axis]);
        near &= fabsf(new->at[axis]) <= FURTHEST;
    }
    if (!near)
        ant_atomic_store(checker->escaped, true);
    if (!near || (i + checker->number) % checker->every == 0 ||
        !(impulse_squared(step, i) > checker->visible))
        right &= has_right_velocity(step, i);
    return right;
}

bool nbody_check(const struct nbody_step *first, size_t steps) {
    ant_atomic_t escaped = {0};
    struct checker checker = {*first,
                              .every = smaller(first->bodies / SMALLEST_SAMPLE | 1, SPARSEST),
                              .escaped = &escaped};
    for (checker.number = 1; checker.number <= steps; checker.number++) {
        checker.visible = checker.every > 1 ? visible_impulse(&checker.step) : INFINITY;
        if (!parallel_all(body_is_right, &checker, first->bodies))
            return false;
        if (ant_atomic_load(&escaped))
            ant_app_refuse("in step %zu a body flies beyond %g, where single precision overflows; "
                           "lower dt or raise softening",
                           checker.number, (double)FURTHEST);
        checker.step.from = checker.step.to;
        checker.step.to += first->bodies;
    }
    return true;
}
