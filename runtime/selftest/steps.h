/* Harts in step, on a port that may be broken.
 *
 * This uses loads and stores only: no atomic, no sleep, no clock and no lock. One hart is the
 * judge. It waits for the others for a limited time, and names the promise that it was checking. */
#ifndef RUNTIME_SELFTEST_STEPS_H
#define RUNTIME_SELFTEST_STEPS_H

#include "hal/hal.h"

/* A hart's own view of the test. All harts' views agree. */
struct trial {
    const char *promise;
    unsigned judge;
    hal_word_t step;
};

static inline bool ant__judges(const struct trial *trial) {
    return hal_self->index == trial->judge;
}

/* Whether the harts are threads of a host, which runs them when it will. */
static inline bool ant__on_hosts_time(void) {
    const char *instead_of_cycles = HAL_BOARD_CYCLES_ARE;
    return instead_of_cycles && hal_timing() == HAL_NATIVE;
}

/* How many polls a sound port never needs. */
size_t ant__patience(void);

/* Returns when all harts have called it, and their earlier stores are visible. Of a hart that
 * stays away, the judge says "hart N", and then `absence`. */
void ant__meet(struct trial *trial, const char *absence);

/* Ends the run. For one hart at a time, which is usually the judge. */
_Noreturn void ant__broken(const char *promise, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* A check that any hart may make: ant__meet() reports the first that was not true. */
void ant__expect(bool truth, const char *otherwise);

/* Each checks a promise, and is called by every hart. */
void ant__check_atomics_alone(struct trial *trial);
void ant__check_atomics_together(struct trial *trial);
void ant__check_memory(struct trial *trial);
void ant__check_coherence(struct trial *trial);

#endif
