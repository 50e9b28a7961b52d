/* Runs `main` under newlib, and gives each hart and thread its own errno and standard output.
 *
 * A hart's own stdout is what keeps lines whole: it collects a line, however many calls that
 * takes, and the console takes it in one piece. Programs with pthreads or OpenMP order their
 * output themselves, and share the main hart's stream. */
#include <reent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "runtime/libc/libc.h"
#include "runtime/libc/start.h"
#include "runtime/libc/summary.h"
#include "runtime/threads/thread.h"

int main(int argc, char **argv, char **environment);
void __libc_init_array(void);

struct state {
    struct _reent reent;
    FILE output; /* NOLINT(misc-non-copyable-objects): see unused_stdout */
    struct state *next, *next_free;
};

bool ant__streams_are_shared;

static __thread struct _reent *own_reent;
static ant_fair_lock_t states_lock;
static struct state *states, *free_states;

/* A hart's own stream is a copy of this one, made before stdout has a buffer.
 * fdopen() would search all streams under one lock, for each hart. */
static FILE unused_stdout; /* NOLINT(misc-non-copyable-objects) */

/* glibc's libm keeps its errors here, and not in newlib's errno: see build.sh. Every use of that
 * errno begins with __getreent(), which brings it up to date first. */
__thread int ant__libm_errno;

/* Made at first use: most harts never call the C library. */
static __attribute__((noinline)) void make_state(void) {
    ant_fair_lock(&states_lock);
    struct state *state = free_states;
    free_states = state ? state->next_free : NULL;
    ant_fair_unlock(&states_lock);
    if (state) {
        own_reent = &state->reent;
        return;
    }
    state = ant_alloc(ANT_DRAM, sizeof *state);
    if (!state)
        ant_panic("DRAM has no room for this hart's C library state");
    _REENT_INIT_PTR(&state->reent);
    own_reent = &state->reent;
    if (ant__streams_are_shared)
        return;
    state->output = unused_stdout;
    ant__give_own_lock(&state->output);
    stdout = &state->output;
    ant_fair_lock(&states_lock);
    state->next = states;
    states = state;
    ant_fair_unlock(&states_lock);
}

struct _reent *__getreent(void) {
    if (!own_reent)
        make_state();
    if (ant__libm_errno) {
        __errno_r(own_reent) = ant__libm_errno;
        ant__libm_errno = 0;
    }
    return own_reent;
}

static void end_thread(void) {
    if (ant__end_thread_locals)
        ant__end_thread_locals();
    if (ant__end_specifics)
        ant__end_specifics();
    struct state *state = (struct state *)own_reent;
    if (!state)
        return;
    if (!ant__streams_are_shared)
        fflush(stdout);
    errno = 0;
    ant_fair_lock(&states_lock);
    state->next_free = free_states;
    free_states = state;
    ant_fair_unlock(&states_lock);
}

void ant__flush_at_exit(void) {
    ant__take_locks_for_good();
    fflush(NULL);
    ant_fair_lock(&states_lock);
    struct state *first = states;
    ant_fair_unlock(&states_lock);
    for (struct state *state = first; state; state = state->next)
        fflush(&state->output);
}

void ant__run_program(int argc, char **argv, char **environment) {
    environ = environment;
    ant__thread_exit_hook = end_thread;
    own_reent = _GLOBAL_REENT;
    fflush(stdout); /* newlib makes the standard streams, and their locks, at their first use */
    unused_stdout = *stdout;
    ant__summary_begin();
    __libc_init_array();
    exit(main(argc, argv, environ));
}
