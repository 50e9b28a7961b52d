/* OpenMP's state.
 *
 * A team has a seat for each thread. Seat 0 is taken by whoever meets the parallel construct, and
 * every other has an Antler thread of its own for as long as the team is kept: so threadprivate
 * variables are plain TLS. Neighbouring seats in one cluster make a group. Seats and groups live
 * in their cluster's scratch, and the team in its first seat's. */
#ifndef RUNTIME_OPENMP_STATE_H
#define RUNTIME_OPENMP_STATE_H

#include <omp.h>

#include "runtime/sync/wait.h"

typedef unsigned long long iteration_t;

/* A task's control variables. Tasks share them until one makes a change. */
struct controls {
    unsigned threads, thread_limit, active_levels;
    unsigned team, teams; /* of a teams construct */
    omp_sched_t schedule;
    int chunk, device;
    bool dynamic;
    omp_allocator_handle_t allocator;
    struct controls *replaced; /* its owner's earlier ones, which children may still use */
};

/* A task is kept until all its descendants have ended, so its ancestors can always be read. */
struct task {
    hal_word_t live;     /* 1 for itself, and 1 for each deferred child that is kept */
    hal_word_t children; /* that are not complete */
    struct task *parent; /* NULL for an implicit task */
    struct taskgroup *taskgroup;
    struct controls *controls, *own_controls;
    struct dependences *dependences; /* among its children */
    hal_word_t thief;                /* the last seat to steal one of its children */
    hal_word_t mark;                 /* its seat's `pushed` when it began */
    unsigned depth, hart;
    bool final;
    bool has_deferred; /* if not, no other thread knows of it, and it needs no fence */

    /* An included task without any clause has none of the following. */
    bool discardable;
    int priority;
    ant_fn *function;
    void *arguments, *spill; /* the second if they did not fit behind the task */
    struct team_of_seats *team;
    struct task *older, *newer;
    struct vertex *vertex; /* its place among dependences */
    hal_word_t holds;      /* with `detach`: its body and its event, until each is done */
};

struct taskgroup {
    hal_word_t live;    /* takes the place of its owner's, for the children created in it */
    struct task *owner; /* NULL if it spans a parallel region */
    struct taskgroup *outer;
    hal_word_t cancelled;
    uintptr_t *reductions;
    bool implicit; /* it only carries a worksharing construct's reductions */
};

struct task_queue {
    ant_lock_t lock;
    hal_word_t pushed, stolen; /* net counts at the new end and at the old */
    hal_word_t oldest_depth;   /* a hint for thieves */
    struct task *oldest, *newest;
};

/* Blocks of one size, which go back to the seat that they came from. */
struct stock {
    struct spare *spares;
    hal_word_t returned; /* by other seats */
};

/* What a team shares in one worksharing construct. It starts zeroed. */
struct share {
    hal_word_t tickets;
    hal_word_t next, passed; /* the next construct's, and how many seats have gone on to it */
    hal_word_t memory;
};

/* A loop as GCC describes it, with its iterations numbered from 0. */
struct loop {
    iteration_t start, end, step, count, chunk;
    omp_sched_t schedule; /* 0 for `runtime` */
    bool ordered;
};

/* A seat's progress through a loop. Chunks are numbered in order, and claimed by ticket. */
struct cursor {
    hal_word_t *tickets;
    hal_word_t ticket_step, quick_below; /* see GOMP_loop_dynamic_next() */
    struct loop loop;
    iteration_t chunks, next_chunk;
    iteration_t batch, batch_first, batch_size; /* of a guided loop */

    hal_word_t *turns; /* of an ordered loop: a cell for each chunk that can be under way */
    unsigned turn;
    enum { TURN_PASSED, TURN_TO_COME, TURN_HELD } turn_state;
    bool lone_iteration;

    struct progress *progress; /* of a doacross loop */
    hal_word_t *extents;
    unsigned dimensions;
};

struct position {
    unsigned hart;
    unsigned first_place, places; /* its partition */
    unsigned rank, span;          /* among the threads of all teams at its level */
};

struct seat {
    struct task *task;
    unsigned number, size;
    struct group *group;
    struct team_of_seats *team;
    struct cursor cursor;

    hal_word_t order;  /* to its thread */
    hal_word_t region; /* counts the team's regions */
    hal_word_t phase;  /* counts barriers in the region */
    hal_word_t singles;
    struct share *share;
    hal_word_t behind, admitted; /* see GOMP_atomic_start() */

    struct task_queue queue;
    ant_lock_t thieves;
    hal_word_t most_queued;
    bool hungry, announces, is_new;
    unsigned dice;
    unsigned victim; /* 1 + the hart whose task's child it is running */
    struct stock large, small;

    struct position position;
    struct team_of_seats *crew, *solo; /* that it last led: with others, and alone */
    struct task implicit;
};

struct region {
    ant_fn *function;
    void *data;
    struct controls *controls;
    hal_word_t number;
    void (*prologue)(struct seat *seat); /* or NULL */
};

struct peer {
    struct group *group;
    struct seat *leader;
    unsigned first_hart, harts;
};

struct group {
    hal_word_t arrived, round, ended, last_in_line;
    hal_word_t cancelled, has_tasks; /* the team's, copied to where they are cheap to read */
    struct region region;
    unsigned first, size, first_hart, harts;
    struct seat **seats;
    unsigned peer_count;
    struct peer peers[]; /* all the team's groups, in order */
};

struct team_of_seats {
    struct region region;
    hal_word_t regions, ended_region;
    hal_word_t arrived, ended, parked;
    hal_word_t singles, cancelled_phase;
    hal_word_t copied; /* what copyprivate hands out */

    hal_word_t *offering, *hungry; /* a bit for each seat */
    struct task_queue common;      /* by priority; and tasks that an event has released */

    unsigned size, level, active_level;
    omp_proc_bind_t binding;
    bool stale; /* its first seat has moved */
    struct seat *outer;
    struct seat **seats; /* those beyond `size` are parked */
    unsigned seat_count;
    size_t stack_size; /* of its new threads */

    struct team_of_seats *initial; /* counts the contention group's `extra_threads` */
    hal_word_t extra_threads;
    unsigned reserved;

    struct controls controls;
    struct loop loop; /* of a combined construct */
    struct taskgroup taskgroup;
};

#endif
