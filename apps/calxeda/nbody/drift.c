/* The drift of energy and momentum, which gravity conserves. */
#include <math.h>

#include "apps/calxeda/nbody/nbody.h"
#include "apps/helpers/share.h"

/* A task takes this many bodies, which stay in the cache while the others go by. */
enum { BODIES_PER_TASK = 16 };

struct energy_sum {
    const struct nbody_body *state;
    size_t bodies;
    float softening_squared;
    double *potentials; /* by task */
};

struct totals {
    double kinetic, potential; /* the energy is their difference */
    double momentum[3];
    double motion; /* the sum of the momenta's sizes */
};

/* Of the task's bodies with all before them. */
static void sum_potential(void *argument, size_t task) {
    const struct energy_sum energy_sum = *(struct energy_sum *)argument;
    size_t first = task * BODIES_PER_TASK,
           end = smaller(first + BODIES_PER_TASK, energy_sum.bodies);
    double potential = 0;
    for (size_t j = 0; j < end; j++) {
        const struct nbody_body other = energy_sum.state[j];
        double depth = 0;
        for (size_t i = larger(first, j + 1); i < end; i++) {
            const float *at = energy_sum.state[i].at;
            float x = at[0] - other.at[0], y = at[1] - other.at[1], z = at[2] - other.at[2];
            depth += energy_sum.state[i].mass /
                     sqrtf(fmaf(x, x, fmaf(y, y, fmaf(z, z, energy_sum.softening_squared))));
        }
        potential += other.mass * depth;
    }
    energy_sum.potentials[task] = potential;
}

static struct totals totals_of(struct energy_sum *energy_sum, const struct nbody_body *state) {
    struct totals totals = {0};
    size_t tasks = divide_up(energy_sum->bodies, BODIES_PER_TASK);
    energy_sum->state = state;
    ant_fork(ANT_ALL_CLUSTERS, sum_potential, energy_sum, tasks);
    for (size_t task = 0; task < tasks; task++)
        totals.potential += energy_sum->potentials[task];
    for (const struct nbody_body *body = state; body < state + energy_sum->bodies; body++) {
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
    struct energy_sum energy_sum = {
        .bodies = first->bodies,
        .softening_squared = first->physics.softening_squared,
        .potentials = ant_app_alloc(divide_up(first->bodies, BODIES_PER_TASK), sizeof(double))};
    struct totals before = totals_of(&energy_sum, first->from),
                  after = totals_of(&energy_sum, last);

    double change_squared = 0;
    for (int axis = 0; axis < 3; axis++) {
        double step = after.momentum[axis] - before.momentum[axis];
        change_squared += step * step;
    }
    double energy = after.kinetic - after.potential;
    double gain = energy - (before.kinetic - before.potential);
    ant_result_real("energy", energy);
    ant_result_real("energy_drift", part_of(fabs(gain), before.kinetic + before.potential));
    ant_result_real("momentum_drift",
                    part_of(sqrt(change_squared), fmax(before.motion, after.motion)));
}
