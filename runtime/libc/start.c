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

#include "runtime/core/chip.h"
#include "runtime/core/console.h"
#include "runtime/core/options.h"
#include "runtime/libc/libc.h"

int main(int argc, char **argv, char **environment);
void __libc_init_array(void);
void __libc_fini_array(void);

struct state {
    struct _reent reent;
    struct state *next, *next_spare;
};

static __thread struct _reent *mine;
static ant_lock_t states_lock;
static struct state *states, *spares;

static void share_streams(struct _reent *reent) {
    __sinit(_GLOBAL_REENT);
    reent->_stdin = _GLOBAL_REENT->_stdin;
    reent->_stdout = _GLOBAL_REENT->_stdout;
    reent->_stderr = _GLOBAL_REENT->_stderr;
    reent->__sdidinit = true;
}

/* Made at first use: most harts never call the C library. */
static __attribute__((noinline)) struct _reent *make_state(void) {
    ant_lock(&states_lock);
    struct state *state = spares;
    spares = state ? state->next_spare : NULL;
    ant_unlock(&states_lock);
    if (state)
        return mine = &state->reent;

    state = ant_alloc(ANT_DRAM, sizeof *state);
    if (!state)
        ant_panic("DRAM has no room for this hart's C library state");
    _REENT_INIT_PTR(&state->reent);
    if (ant__streams_are_shared)
        share_streams(&state->reent);
    ant_lock(&states_lock);
    state->next = states;
    states = state;
    ant_unlock(&states_lock);
    return mine = &state->reent;
}

struct _reent *__getreent(void) {
    return mine ? mine : make_state();
}

void ant__libc_thread_ends(void) {
    if (ant__end_thread_locals)
        ant__end_thread_locals();
    if (ant__end_specifics)
        ant__end_specifics();
    struct state *state = (struct state *)mine;
    if (!state)
        return;
    if (mine->__sdidinit && !ant__streams_are_shared)
        fflush(mine->_stdout);
    mine->_errno = 0;
    ant_lock(&states_lock);
    state->next_spare = spares;
    spares = state;
    ant_unlock(&states_lock);
}

/* exit() flushes only the main hart's streams, and files. */
static void flush_other_harts(void) {
    ant_lock(&states_lock);
    struct state *first = states;
    ant_unlock(&states_lock);
    for (struct state *state = first; state; state = state->next)
        if (state->reent.__sdidinit)
            fflush(state->reent._stdout);
}

void ant__run_program(void) {
    char **argv;
    int argc = ant__program_arguments(&argv);
    environ = ant__options.environment;
    mine = _GLOBAL_REENT;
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
