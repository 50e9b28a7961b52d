/* Keeps the harts in lockstep, on a port that may be broken.
 *
 * This uses loads and stores only: no atomic, no sleep, no clock and no lock. One hart is the
 * coordinator. It waits for the others for a limited time, and names the promise that it was
 * checking. */
#ifndef RUNTIME_INIT_SELFTEST_LOCKSTEP_H
#define RUNTIME_INIT_SELFTEST_LOCKSTEP_H

#include "hal/hal.h"

/* A hart's own view of the test. All harts' views agree. */
struct lockstep {
    const char *promise;
    unsigned coordinator;
    hal_word_t step;
};

static inline bool ant__is_coordinator(const struct lockstep *test) {
    return hal_self->index == test->coordinator;
}

/* Whether the harts are threads that a host schedules, and the counter is the host's clock. */
static inline bool ant__is_on_host_time(void) {
    const char *instead_of_cycles = HAL_BOARD_CYCLES_ARE;
    return instead_of_cycles && hal_timing() == HAL_NATIVE;
}

/* More polls than any wait needs on a correct port. */
size_t ant__poll_limit(void);

/* A barrier: returns when all harts have called it, and their earlier stores are visible. If a hart
 * does not arrive, the run ends with the message "hart N", followed by `if_missing`. */
void ant__step(struct lockstep *test, const char *if_missing);

/* Ends the run. For one hart at a time, which is usually the coordinator. */
_Noreturn void ant__selftest_fail(const char *promise, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* A check that any hart may make: ant__step() reports the first that was not true. */
void ant__expect(bool truth, const char *otherwise);

/* Whether the device tree reserves the word at that address. Reading it may then trap. */
bool ant__is_reserved(uintptr_t address);

/* Each checks a promise, and is called by every hart. */
void ant__check_counter(struct lockstep *test);
void ant__check_atomics_alone(struct lockstep *test);
void ant__check_atomics_together(struct lockstep *test);
void ant__check_wake_up(struct lockstep *test);
void ant__check_memory(struct lockstep *test);
void ant__check_coherence(struct lockstep *test);
void ant__check_data(struct lockstep *test);
void ant__check_scratchpads(struct lockstep *test);
void ant__check_dma(struct lockstep *test);
void ant__check_interrupts(struct lockstep *test);

#endif
