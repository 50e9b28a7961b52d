/* Runs `main` under newlib, and gives each hart and thread its own errno and standard streams.
 *
 * A hart's own stdout is what keeps lines whole: it collects a line, however many calls that
 * takes, and the console takes it in one piece. Programs with pthreads or OpenMP order their
 * output themselves, and share the main hart's streams. */
#include <assert.h>
#include <reent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "runtime/kernel/chip.h"
#include "runtime/kernel/console.h"
#include "runtime/libc/libc.h"
#include "runtime/libc/start.h"
#include "runtime/libc/summary.h"
#include "runtime/threads/thread.h"

int main(int argc, char **argv, char **environment);
void __libc_init_array(void);
void __libc_fini_array(void);

struct state {
    struct _reent reent;
    struct state *next, *next_free;
};

bool ant__streams_are_shared;

static __thread struct _reent *own_reent;
static ant_fair_lock_t states_lock;
static struct state *states, *free_states;

static void share_streams(struct _reent *reent) {
    __sinit(_GLOBAL_REENT);
    reent->_stdin = _GLOBAL_REENT->_stdin;
    reent->_stdout = _GLOBAL_REENT->_stdout;
    reent->_stderr = _GLOBAL_REENT->_stderr;
    reent->__sdidinit = true;
}

/* Made at first use: most harts never call the C library. */
static __attribute__((noinline)) struct _reent *make_state(void) {
    ant_fair_lock(&states_lock);
    struct state *state = free_states;
    free_states = state ? state->next_free : NULL;
    ant_fair_unlock(&states_lock);
    if (state)
        return own_reent = &state->reent;

    state = ant_alloc(ANT_DRAM, sizeof *state);
    if (!state)
        ant_panic("DRAM has no room for this hart's C library state");
    _REENT_INIT_PTR(&state->reent);
    if (ant__streams_are_shared)
        share_streams(&state->reent);
    ant_fair_lock(&states_lock);
    state->next = states;
    states = state;
    ant_fair_unlock(&states_lock);
    return own_reent = &state->reent;
}

struct _reent *__getreent(void) {
    return own_reent ? own_reent : make_state();
}

static void end_thread(void) {
    if (ant__end_thread_locals)
        ant__end_thread_locals();
    if (ant__end_specifics)
        ant__end_specifics();
    struct state *state = (struct state *)own_reent;
    if (!state)
        return;
    if (own_reent->__sdidinit && !ant__streams_are_shared)
        fflush(own_reent->_stdout);
    own_reent->_errno = 0;
    ant_fair_lock(&states_lock);
    state->next_free = free_states;
    free_states = state;
    ant_fair_unlock(&states_lock);
}

/* exit() flushes only the main hart's streams, and files. */
static void flush_other_harts(void) {
    ant_fair_lock(&states_lock);
    struct state *first = states;
    ant_fair_unlock(&states_lock);
    for (struct state *state = first; state; state = state->next)
        if (state->reent.__sdidinit)
            fflush(state->reent._stdout);
}

void ant__run_program(int argc, char **argv, char **environment) {
    environ = environment;
    ant__thread_exit_hook = end_thread;
    own_reent = _GLOBAL_REENT;
    atexit(flush_other_harts);
    atexit(__libc_fini_array);
    ant__summary_begin();
    __libc_init_array();
    int status = main(argc, argv, environ);
    if (ant__end_thread_locals)
        ant__end_thread_locals();
    exit(status);
}

void _exit(int status) {
    ant__summary_end();
    ant__console_exit(status & 0xff);
}

/* Only abort() and raise() come here. */
int _kill_r(struct _reent *reent, int process, int signal) {
    (void)reent, (void)process;
    ant_panic("the program ends by signal %d", signal);
}

int _getpid_r(struct _reent *reent) {
    (void)reent;
    return 1;
}

void abort(void) {
    fflush(stdout);
    ant_panic("abort()");
}

void __assert_func(const char *file, int line, const char *function, const char *condition) {
    (void)function;
    fflush(stdout);
    ant_panic("%s:%d: assertion failed: %s", file, line, condition);
}
