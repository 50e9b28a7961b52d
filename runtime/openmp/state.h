/* OpenMP's state.
 *
 * A team has a struct omp_thread for each of its threads. Thread 0 is whoever meets the parallel
 * construct, and every other is an Antler thread for as long as the team is kept: so threadprivate
 * variables are plain TLS. Neighbouring threads in one cluster make a group. Threads and groups
 * live in their cluster's scratch, and the team in its first thread's. */
#ifndef RUNTIME_OPENMP_STATE_H
#define RUNTIME_OPENMP_STATE_H

#include <omp.h>

#include "runtime/kernel/wait.h"
#include "runtime/tasks/steal.h"

typedef unsigned long long iteration_t;

/* A task's internal control variables (ICVs). Tasks share them until one makes a change. */
struct icvs {
    unsigned threads, thread_limit, active_levels;
    unsigned team, teams; /* of a teams construct */
    omp_sched_t schedule;
    int chunk, device;
    bool dynamic;
    omp_allocator_handle_t allocator;
    struct icvs *replaced; /* its owner's earlier ones, which children may still use */
};

/* A task is kept until all its descendants have ended, so its ancestors can always be read.
 *
 * Most queued tasks are popped again by their parent, and run like a call. So a task without
 * clauses is not counted in its parent until it is stolen, or the parent ends before it. */
struct task {
    hal_word_t live;     /* 1 for itself, and 1 for each counted child that is kept */
    hal_word_t children; /* counted ones that are not complete */
    struct task *parent; /* NULL for an implicit task */
    struct taskgroup *taskgroup;
    struct icvs *icvs, *own_icvs;
    struct dependences *dependences; /* among its children */
    hal_word_t thief;                /* the last thread to steal one of its children */
    hal_word_t mark;                 /* where its descendants begin in its thread's deque */
    struct omp_thread *owner;        /* that runs it */
    void *spill;                     /* its arguments, if they did not fit behind it */
    unsigned depth;
    bool final;
    bool has_deferred; /* if not, no other thread knows of it, and it needs no fence */

    /* An included task without any clause has none of the following. */
    bool counted;
    ant_fn *function;
    void *arguments;

    /* Nor has one that is not counted any of these. */
    bool discardable;
    int priority;
    struct omp_team *team;
    struct task *older, *newer; /* in the team's queue */
    struct vertex *vertex;      /* its place among dependences */
    hal_word_t holds;           /* with `detach`: its body and its event, until each is done */
};

struct taskgroup {
    hal_word_t live;    /* takes the place of its owner's, for the children created in it */
    struct task *owner; /* NULL if it spans a parallel region */
    struct taskgroup *outer;
    hal_word_t cancelled;
    uintptr_t *reductions;
    bool implicit; /* it only carries a worksharing construct's reductions */
};

/* See deque.h. */
struct task_deque {
    hal_word_t head, tail;
    hal_word_t *ring, mask;
    struct ant__spinlock lock;
};

/* A team's tasks that have a priority, or that an event has released. */
struct task_queue {
    struct ant__spinlock lock;
    hal_word_t length;
    struct task *oldest, *newest;
};

/* Blocks of one size, which go back to the thread that they came from. */
struct free_list {
    struct free_block *blocks;
    hal_word_t returned; /* by other threads */
};

/* What a team shares in one worksharing construct. It starts zeroed. */
struct share {
    hal_word_t tickets;
    hal_word_t next, passed; /* the next construct's, and how many threads have gone on to it */
    hal_word_t memory;
};

/* A loop as GCC describes it, with its iterations numbered from 0. */
struct loop {
    iteration_t start, end, step, count, chunk;
    omp_sched_t schedule; /* 0 for `runtime` */
    bool ordered;
};

/* A thread's progress through a loop. Chunks are numbered in order, and claimed by ticket. */
struct cursor {
    hal_word_t *tickets;
    hal_word_t ticket_step, quick_below; /* see GOMP_loop_dynamic_next() */
    struct loop loop;
    iteration_t chunks, next_chunk;
    iteration_t batch, batch_first, batch_size; /* of a guided loop */

    hal_word_t *turns; /* of an ordered loop: a future for each chunk that can be under way */
    unsigned turn;
    enum { TURN_PASSED, TURN_TO_COME, TURN_HELD } turn_state;
    bool lone_iteration;

    struct progress *progress; /* of a doacross loop */
    hal_word_t *extents;
    unsigned dimensions;
};

/* A place in the queue for the lock of atomic.c. `grant` is a future. */
struct mcs_node {
    hal_word_t next, grant;
};

struct position {
    unsigned hart;
    unsigned first_place, places; /* its partition */
    unsigned rank, span;          /* among the threads of all teams at its level */
};

struct omp_thread {
    struct task *task;
    unsigned number, size;
    struct group *group;
    struct omp_team *team;
    struct cursor cursor;

    hal_word_t command; /* from thread 0 */
    hal_word_t region;  /* counts the team's regions */
    hal_word_t phase;   /* counts barriers in the region */
    hal_word_t singles;
    struct share *share;
    struct mcs_node in_group;

    struct task_deque deque;
    hal_word_t wanted;       /* its next push is to tell thieves */
    hal_word_t oldest_depth; /* a hint for them */
    struct stealer stealer;
    hal_word_t max_queued;
    bool is_idle; /* its `idle` bit may be set */
    bool displays_affinity, is_new;
    struct omp_thread *victim; /* whose task's child it is running */
    struct free_list large, small;

    struct position position;
    struct omp_team *inner_team, *serial_team; /* that it last led: with others, and alone */
    struct task implicit;
};

struct region {
    ant_fn *function;
    void *data;
    struct icvs *icvs;
    hal_word_t number;
    void (*prologue)(struct omp_thread *thread); /* or NULL */
};

struct peer {
    struct group *group;
    struct omp_thread *leader;
    unsigned first_hart, harts;
};

struct group {
    hal_word_t arrived, round, ended;
    hal_word_t last_in_line, hand_offs; /* see atomic.c */
    struct mcs_node in_chip;
    hal_word_t cancelled, has_tasks; /* the team's, copied to where they are cheap to read */
    struct region region;
    unsigned first, size, first_hart, harts;
    struct omp_thread **threads;
    unsigned peer_count;
    struct peer peers[]; /* all the team's groups, in order */
};

struct omp_team {
    struct region region;
    hal_word_t regions, ended_region;
    hal_word_t arrived, ended, parked;
    hal_word_t singles, cancelled_phase;
    hal_word_t copied; /* what copyprivate hands out */

    hal_word_t *steal_bitmaps; /* see runtime/tasks/steal.h */
    struct task_queue common;

    unsigned size, level, active_level;
    omp_proc_bind_t binding;
    bool stale; /* its first thread has moved */
    struct omp_thread *outer;
    struct omp_thread **threads; /* those beyond `size` are parked */
    unsigned thread_count;
    size_t stack_size; /* of its new threads */

    struct omp_team *initial; /* counts the contention group's `extra_threads` */
    hal_word_t extra_threads;
    unsigned reserved;

    struct icvs icvs;
    struct loop loop; /* of a combined construct */
    struct taskgroup taskgroup;
};

#endif
