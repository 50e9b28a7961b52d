/* The state of forks, teams and spawns, and what the parts of runtime/tasks call in each other. */
#ifndef RUNTIME_TASKS_TASKS_H
#define RUNTIME_TASKS_TASKS_H

#include "runtime/kernel/variables.h"
#include "runtime/kernel/wait.h"
#include "runtime/tasks/steal.h"

#define ANT__POOL_SLOTS 16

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
    struct ant__spinlock lock; /* for `taken` and `backlog` */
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

struct cluster_tasks {
    struct team team;
    hal_word_t chip_team_round;  /* the last that this cluster has taken up */
    struct ant__wait_queue idle; /* blocked threads that would run a task if there were one */
    struct pool pool;
};

/* It lives in cluster 0's scratch. */
struct chip_tasks {
    struct pool *pool; /* for ANT_ALL_CLUSTERS; NULL if there is only one */
    struct team team;
    hal_word_t has_work[ANT__BITMAP_WORDS(HAL_MAX_HARTS)], idle[ANT__BITMAP_WORDS(HAL_MAX_HARTS)];
};

/* A hart, as one that runs tasks. */
struct worker {
    struct hart *hart;
    struct cluster_tasks *cluster;
    struct chip_tasks *chip;
    struct pool *chip_pool;
    bool leads, computes;
    hal_word_t team_round; /* the last of its cluster's that it has taken up */
    hal_word_t all_round;  /* that team's */

    struct stealer stealer;
    hal_word_t awaits_spawns;     /* its `idle` bit is set */
    struct ant__spinlock lock;    /* for the shared parts of its threads' deques */
    struct ant__spinlock thieves; /* they queue here, so that an owner waits behind only one */
    struct deque *shared;         /* those deques whose shared part is not empty */
    void *slots;                  /* for its primary thread's */
    size_t slot_bytes;
};

/* A thread, as one that runs tasks. */
struct task_context {
    struct worker *worker;
    struct job *job; /* whose task it is running, if any */
    unsigned depth;
    uint8_t postponed; /* see ant__teams_not_joined() */
};
extern __thread struct task_context ant__task __attribute__((tls_model("local-exec")));

/* ---- worker.c ---- */

extern struct worker ant__worker;                /* for each hart */
extern struct cluster_tasks *ant__cluster_tasks; /* for each cluster */

/* For boot, cluster by cluster. The memory is zeroed, apart from the deque's slots. */
void ant__tasks_init_cluster(const struct cluster *cluster, struct cluster_tasks *tasks);
void ant__tasks_init_hart(struct hart *hart, struct chip_tasks *chip, void *slots, size_t size);

/* Each thread calls these as it starts, and as it ends. */
void ant__tasks_thread_begin(void);
void ant__tasks_thread_end(void);

_Noreturn void ant__work_for_ever(void);
/* ant_signal_wait(), with what a deadlock's report would call it. */
void ant__work_until(ant_signal_t *signal, const char *name, const void *object);
/* The same, but it leaves the signal set. Returns false if the deadline came first. */
bool ant__work_until_deadline(ant_signal_t *signal, const char *name, const void *object,
                              uint64_t deadline);

/* Wakes a thread that waits for tasks to run. It may have ended. */
void ant__wake_worker(const struct hart *hart, const struct ant__thread *thread);
/* After hal_wake(): wakes all that are blocked in such a wait, in every compute cluster. */
void ant__wake_blocked_workers(bool only_leaders);

/* These go round a hart's part in a team or a fork. The first returns the job that it was in. */
static inline __attribute__((always_inline)) struct job *ant__begin_part(void) {
    return (struct job *)hal_event_load(HAL_EVENT_TEAM_BEGIN, &ant__task.job, &ant__task.job);
}

static inline __attribute__((always_inline)) void ant__end_part(struct job *outer) {
    hal_event_store(HAL_EVENT_TEAM_END, &ant__task.job, &ant__task.job, outer);
}

/* Runs a function as part of no task, so that no fork waits for the asynchronous ones it makes. */
static inline void ant__call_outside_job(ant_task_t call) {
    struct job *job = ant__begin_part();
    ant__task.job = NULL;
    call.function(call.argument);
    ant__end_part(job);
}

/* ---- team.c ---- */

bool ant__join_team(struct worker *self);

/* Runs the caller's part in a team, if one is waiting for it. Only a primary thread has one. */
ANT__INLINE bool ant__serve_teams(struct worker *self) {
    return (hal_load(&self->cluster->team.round) != self->team_round || self->leads) &&
           ant__join_team(self);
}

/* The teams that have begun, and that this hart has yet to join, as a mask for `postponed`.
 *
 * A task that the hart has just taken may come from such a team. If the hart joined the team from
 * inside that task, the team could wait for the task while the task waits for the team. So it joins
 * only after the task. The delay ends, since a task waits only for its own children. */
uint8_t ant__teams_not_joined(const struct worker *self);

/* ---- pool.c ---- */

void ant__pool_init(struct pool *pool, unsigned first_hart, unsigned harts);
void ant__pool_post(struct pool *pool, const struct fork *fork);
/* Runs a fork of one task in the caller, and tells no other hart. */
void ant__fork_one(ant_index_fn *task, void *argument);
/* Keeps a job from ending until the fork that has it as its parent has. */
void ant__job_hold(struct job *job);
bool ant__enter_job(struct worker *self, unsigned depth, const ant_signal_t *done);

/* How many jobs the chip's pool has open. It is in DRAM so that, for as long as it does not change,
 * idle harts read it from their caches instead of asking cluster 0. */
extern struct cache_line ant__chip_jobs;

/* Runs tasks of one job: one of at least that depth, or the one that sets `done`. */
ANT__INLINE bool ant__serve_pools(struct worker *self, unsigned depth, const ant_signal_t *done) {
    const struct pool *near = &self->cluster->pool;
    return (hal_load(&near->open) | hal_load(&near->backlog) | hal_load(&ant__chip_jobs.word)) &&
           ant__enter_job(self, depth, done);
}

/* ---- deque.c ---- */

/* Runs stolen spawns until there are none, and asks to be woken for the next. */
void ant__serve_spawns(struct worker *self);

#endif
