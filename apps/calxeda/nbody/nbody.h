/* Gravity between all pairs of bodies, in single precision.
 *
 * The forces on a body are summed in the order of the bodies, so no setting changes a bit of the
 * result.
 */
#ifndef APPS_CALXEDA_NBODY_H
#define APPS_CALXEDA_NBODY_H

#include <antler/app.h>

struct nbody_body {
    float mass, at[3], velocity[3];
};

struct nbody_physics {
    float dt, softening_squared;
};

enum nbody_knob { NBODY_NMULTI, NBODY_NUNROLL, NBODY_NBLOCK, NBODY_NTHREAD, NBODY_KNOBS };

struct nbody_setting {
    size_t of[NBODY_KNOBS];
};

enum nbody_placement { NBODY_DIRECT, NBODY_LOCAL, NBODY_REMOTE, NBODY_ALL };

/* The bodies are in DRAM. */
struct nbody_step {
    const struct nbody_body *from;
    struct nbody_body *to;
    size_t bodies;
    size_t sources; /* those that exert force, from the first: all, except in the tuner's trials */
    struct nbody_physics physics;
    struct nbody_setting setting;
    int placement;
};

/* Returns false, with the step not taken, if a cluster's scratch cannot hold its groups' blocks. */
bool nbody_step(const struct nbody_step *step);

/* Halves nblock until scratch can hold them. */
void nbody_fit_blocks(struct nbody_step *step);

/* The cycles of a step, before and after. */
struct nbody_tuning {
    uint64_t given, best;
    unsigned trials;
};

/* Changes the step's setting for the fastest that it finds. */
struct nbody_tuning nbody_tune(struct nbody_step *step);

/* `first` is the first step. The states that later ones made follow its `to`. */
bool nbody_check(const struct nbody_step *first, size_t steps);

/* Gives the results that compare the last state with the first. */
void nbody_report_drift(const struct nbody_step *first, const struct nbody_body *last);

#endif
