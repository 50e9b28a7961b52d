/* Varies one parameter at a time, and keeps what is faster. A trial moves all the bodies, for that
 * decides how they fall to the harts, but takes only some of them as sources. The winner then has
 * to beat the given setting over a whole step. */
#include "apps/calxeda/nbody/nbody.h"
#include "apps/helpers/measure.h"
#include "apps/helpers/share.h"

enum { TRIAL_SOURCES = 1024, VALUES = 3 };

/* A gain of less than this part may come from the state of the caches. */
enum { NOISE = 4096 };

static const uint16_t candidates[NBODY_KNOBS][VALUES] = {
    [NBODY_NMULTI] = {1, 2, 4},
    [NBODY_NUNROLL] = {1, 2, 4},
    [NBODY_NBLOCK] = {64, 256, TRIAL_SOURCES},
    [NBODY_NTHREAD] = {1, 4, 16},
};

static uint64_t cycles_of(const struct nbody_step *step, struct nbody_tuning *tuning) {
    tuning->trials++;
    uint64_t start = ant_cycles();
    return nbody_step(step) ? cycles_since(start) : UINT64_MAX;
}

static bool beats(uint64_t cycles, uint64_t others) {
    return cycles < others - others / NOISE;
}

/* Returns whether it has changed the setting. */
static bool search(struct nbody_step *step, struct nbody_tuning *tuning) {
    tuning->given = tuning->best = cycles_of(step, tuning);
    /* The vector kernel has neither nmulti nor nunroll. */
    for (size_t knob = ant_vector_bits() ? NBODY_NBLOCK : 0; knob < NBODY_KNOBS; knob++) {
        struct nbody_step trial = *step;
        size_t tried = step->setting.of[knob];
        for (size_t i = 0; i < VALUES; i++) {
            trial.setting.of[knob] = candidates[knob][i];
            uint64_t cycles = candidates[knob][i] == tried ? UINT64_MAX : cycles_of(&trial, tuning);
            if (beats(cycles, tuning->best)) {
                tuning->best = cycles;
                *step = trial;
            }
        }
    }
    return tuning->best < tuning->given;
}

struct nbody_tuning nbody_tune(struct nbody_step *step) {
    struct nbody_tuning tuning = {0};
    struct nbody_step best = *step;
    best.sources = 1;
    nbody_step(&best); /* so that the first trial does not pay for cold caches */

    best.sources = smaller(step->sources, TRIAL_SOURCES);
    bool changed = search(&best, &tuning);
    if (best.sources < step->sources) {
        best.sources = step->sources;
        tuning.given = cycles_of(step, &tuning);
        tuning.best = changed ? cycles_of(&best, &tuning) : tuning.given;
    }
    if (beats(tuning.best, tuning.given))
        *step = best;
    else
        tuning.best = tuning.given;
    return tuning;
}
