/* The state of threads, which harts and the root embed. */
#ifndef RUNTIME_THREADS_STATE_H
#define RUNTIME_THREADS_STATE_H

#include <antler.h>

struct wait {
    const char *what; /* as a deadlock's report will put it */
    const void *object;
    bool for_data;     /* it counts as communication */
    unsigned turns;    /* since the waiter last did anything but look */
    uint64_t deadline; /* a cycle by which to look again, or 0 */
};

/* What a hart can run: a thread, or its own work. */
struct ant__context {
    struct hal_context hal;
    struct ant__context *next; /* in the ring, among the lookers, or in the global queue */
    struct hart *hart;
    uintptr_t *canary, stack_top; /* the canary is the stack's lowest word, and holds its address */

    struct job *job; /* whose task it is running, if any */
    unsigned depth;
    uint8_t postponed;    /* see ant__teams_not_joined() */
    bool waited_for_lock; /* see ant__pause_between_errands() */
    bool lingers;         /* see linger() in scheduler.c */

    const struct wait *wait;  /* while it waits */
    const hal_word_t *holder; /* while it waits for a lock */

    struct ant__context *next_in_inbox;
};

struct ant_thread {
    struct ant__context context;
    struct ant_thread *sibling, **link; /* among its hart's threads */
    ant_thread_fn *function;
    void *value; /* the argument, and at last the result */
    void *block;
    void (*at_exit)(void); /* OpenMP's, if the thread has used it */
    hal_word_t fate;
    ant_signal_t done;
};

typedef void ant__pause_fn(struct wait *wait);

struct scheduler {
    hal_word_t pause;          /* an ant__pause_fn, while the hart may have threads to run */
    struct ant__context *last; /* in the ring of those that can run; its `next` is running */
    unsigned turns;            /* that are left before one looks beyond the ring */
    bool stirred;              /* a looker's wait may have ended */
    struct ant__context *lookers, *last_looker;
    hal_word_t inbox; /* a stack of contexts that other harts have made ready */
    hal_word_t load;  /* threads that were given to it and have not ended */
    struct ant_thread *threads, *corpse;
};

/* Threads that no hart has started yet. */
struct thread_queue {
    ant_lock_t lock;
    hal_word_t first;
    struct ant__context *last;
    hal_word_t next_hart; /* where the search for an idle one goes on */
};

static inline void ant__set_stack(struct ant__context *context, void *stack, size_t size) {
    context->canary = (uintptr_t *)(((uintptr_t)stack + sizeof size - 1) & -sizeof size);
    *context->canary = (uintptr_t)context->canary;
    context->stack_top = (uintptr_t)stack + size;
}

static inline bool ant__has_overflowed(const struct ant__context *context) {
    return *context->canary != (uintptr_t)context->canary;
}

_Noreturn void ant__overflow(void) __attribute__((cold));

static inline void ant__check_stack(const struct ant__context *context) {
    if (__builtin_expect(ant__has_overflowed(context), 0))
        ant__overflow();
}

#endif
