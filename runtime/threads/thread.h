/* A thread from ant_thread_create(). */
#ifndef RUNTIME_THREADS_THREAD_H
#define RUNTIME_THREADS_THREAD_H

#include "runtime/kernel/thread.h"

struct ant_thread {
    struct ant__thread kernel; /* first, so that ant__current points here too */
    ant_thread_fn *function;
    void *value; /* the argument, and at last the result */
    void *block;
    hal_word_t join_state;
    ant_signal_t done;
    void (*at_exit)(void); /* a front end's, such as OpenMP's, if the thread has used it */
};

/* The C library's part in the end of every thread. It is set before `main`, or never. */
extern void (*ant__thread_exit_hook)(void);

/* Moves the calling thread to that hart. It must have joined all its spawns. `counted` is called
 * once the thread counts there. */
void ant__thread_migrate(unsigned hart, void (*counted)(unsigned hart));

#endif
