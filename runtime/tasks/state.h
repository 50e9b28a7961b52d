/* The state of forks, teams and spawns, which harts and clusters embed. */
#ifndef RUNTIME_TASKS_STATE_H
#define RUNTIME_TASKS_STATE_H

#include <antler.h>

#define ANT__POOL_SLOTS 16
#define ANT__WORD_BITS (8 * sizeof(hal_word_t))
#define ANT__HART_WORDS ((HAL_MAX_HARTS + ANT__WORD_BITS - 1) / ANT__WORD_BITS)

/* What a fork asks for. */
struct fork {
    ant_index_fn *task;
    void *argument;
    size_t count;
    ant_task_t continuation;
    ant_signal_t *done;
    struct job *parent; /* it has not ended before this has */
    unsigned depth;     /* of nesting, from 1; 0 for an ant_cluster_start() */
};

/* A fork in progress. */
struct job {
    hal_word_t state;
    hal_word_t next_index;
    hal_word_t depth, done; /* copies of the fork's, which may be read before entering */
    struct fork fork;
    struct pool *pool;
    struct job *next_in_backlog;
};

/* The jobs of a cluster, or of the chip. */
struct pool {
    hal_word_t open;    /* a bit for each slot that has tasks to claim */
    hal_word_t backlog; /* jobs that found no slot */
    unsigned first_hart, harts;
    unsigned chunk_shift;
    ant_lock_t lock; /* for `taken` and `backlog` */
    hal_word_t taken;
    struct job slots[ANT__POOL_SLOTS];
};

struct team {
    hal_word_t round;
    ant_task_t call;
    bool whole_clusters;  /* each member passes the call on to its cluster */
    hal_word_t all_round; /* a cluster's: the last ant_on_all() that was passed on to it */
    hal_word_t running;   /* members that have not returned */
    hal_word_t busy;
    ant_signal_t done;
};

struct worker {
    hal_word_t team_round; /* the last of its cluster's that it has taken up */
    hal_word_t all_round;  /* that team's */
    hal_word_t resting;    /* it has nothing at all to do */
    hal_word_t hungry;     /* its bit in the market is set */
};

/* Slots from `base` to `bottom` are stolen, to `split` on offer, and to the top private. */
struct deque {
    ant_lock_t lock;
    ant_lock_t thieves; /* they line up here, so that the owner never waits behind more than one */
    struct ant__spawned *base, *bottom, *split, *end;
    hal_word_t *spawn_below, *join_from; /* the owner's TLS */
    struct hart *victim;                 /* it waits for what the owner is running */
};

/* Where thieves and victims find each other: a bit for each hart. */
struct market {
    hal_word_t offering[ANT__HART_WORDS];
    hal_word_t hungry[ANT__HART_WORDS];
};

#endif
