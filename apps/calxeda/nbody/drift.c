/* How far the run has strayed from what gravity conserves. */
#include <math.h>

#include "apps/calxeda/nbody/nbody.h"
#include "apps/helpers/share.h"

/* A task takes this many bodies, which stay in the cache while the others go by. */
enum { BODIES_A_TASK = 16 };

struct survey {
    const struct nbody_body *state;
    size_t bodies;
    float softening_squared;
    double *bindings; /* by task */
};

struct totals {
    double kinetic, binding; /* the energy is their difference */
    double momentum[3];
    double motion; /* the sum of the momenta's sizes */
};

/* Of the task's bodies with all before them. */
static void bind(void *argument, size_t task) {
    const struct survey survey = *(struct survey *)argument;
    size_t first = task * BODIES_A_TASK, end = smaller(first + BODIES_A_TASK, survey.bodies);
    double binding = 0;
    for (size_t j = 0; j < end; j++) {
        const struct nbody_body other = survey.state[j];
        double depth = 0;
        for (size_t i = larger(first, j + 1); i < end; i++) {
            const float *at = survey.state[i].at;
            float x = at[0] - other.at[0], y = at[1] - other.at[1], z = at[2] - other.at[2];
            depth += survey.state[i].mass /
                     sqrtf(fmaf(x, x, fmaf(y, y, fmaf(z, z, survey.softening_squared))));
        }
        binding += other.mass * depth;
    }
    survey.bindings[task] = binding;
}

static struct totals totals_of(struct survey *survey, const struct nbody_body *state) {
    struct totals totals = {0};
    size_t tasks = divide_up(survey->bodies, BODIES_A_TASK);
    survey->state = state;
    ant_fork(ANT_ALL_CLUSTERS, bind, survey, tasks);
    for (size_t task = 0; task < tasks; task++)
        totals.binding += survey->bindings[task];
    for (const struct nbody_body *body = state; body < state + survey->bodies; body++) {
        double speed_squared = 0;
        for (int axis = 0; axis < 3; axis++) {
            double velocity = body->velocity[axis];
            totals.momentum[axis] += body->mass * velocity;
            speed_squared += velocity * velocity;
        }
        totals.kinetic += body->mass * speed_squared / 2;
        totals.motion += body->mass * sqrt(speed_squared);
    }
    return totals;
}

static double part_of(double change, double scale) {
    return scale > 0 ? change / scale : 0;
}

void nbody_report_drift(const struct nbody_step *first, const struct nbody_body *last) {
    struct survey survey = {
        .bodies = first->bodies,
        .softening_squared = first->laws.softening_squared,
        .bindings = ant_app_alloc(divide_up(first->bodies, BODIES_A_TASK), sizeof(double))};
    struct totals before = totals_of(&survey, first->from), after = totals_of(&survey, last);

    double kick_squared = 0;
    for (int axis = 0; axis < 3; axis++) {
        double kick = after.momentum[axis] - before.momentum[axis];
        kick_squared += kick * kick;
    }
    double energy = after.kinetic - after.binding;
    double gain = energy - (before.kinetic - before.binding);
    ant_result_real("energy", energy);
    ant_result_real("energy_drift", part_of(fabs(gain), before.kinetic + before.binding));
    ant_result_real("momentum_drift",
                    part_of(sqrt(kick_squared), fmax(before.motion, after.motion)));
}
