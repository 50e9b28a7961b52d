/* Pools of forked jobs, which harts enter and leave without a lock.
 *
 * A job's state counts its holders: the harts inside it, and the asynchronous forks of its tasks.
 * It is OPEN while it has indices to claim. So a job that is closed and has no holder has ended,
 * and whoever leaves it so runs its continuation. Slots are never freed, only reused: a hart may
 * count itself into one that has closed, or been reused, and only then look at what it has got.
 *
 * A job that finds no slot waits in the backlog, in DRAM. It moves to a slot if one is free when
 * its turn comes, and otherwise one hart runs all its tasks. */
#include "runtime/tasks/tasks.h"

enum { LIVE = 1, OPEN = 2, HOLDER = 4 };

struct cache_line ant__chip_jobs;

static inline bool spans_clusters(const struct pool *pool) {
    return pool == ant__task.worker->chip_pool;
}

static inline void count_chip_jobs(const struct pool *pool, int change) {
    if (spans_clusters(pool))
        hal_fetch_add(&ant__chip_jobs.word, (hal_word_t)change);
}

void ant__pool_init(struct pool *pool, unsigned first_hart, unsigned harts) {
    pool->first_hart = first_hart;
    pool->harts = harts;
    /* A claim takes a share of what is left: at most half of what would be each hart's. */
    while (1U << pool->chunk_shift < 2 * harts)
        pool->chunk_shift++;
}

static void wake(struct pool *pool) {
    if (!spans_clusters(pool)) {
        struct cluster_tasks *cluster =
            (void *)((char *)pool - offsetof(struct cluster_tasks, pool));
        hal_wake(pool->first_hart, pool->harts);
        if (ant__has_threads())
            ant__wake_blocked(&cluster->idle, NULL);
        return;
    }
    for (unsigned i = 0; i < ant__chip.clusters; i++)
        hal_wake(ant__chip.entries[i].first_hart, ant__chip.entries[i].harts);
    if (ant__has_threads())
        ant__wake_blocked_workers(false);
}

static inline void fill(struct job *job, struct pool *pool, const struct fork *fork) {
    job->fork = *fork;
    job->pool = pool;
    hal_store(&job->next_index, 0);
    hal_store(&job->depth, fork->depth);
    hal_store(&job->done, (hal_word_t)fork->done);
}

static bool post_to_slot(struct pool *pool, const struct fork *fork) {
    unsigned slot = 0;
    ant__spin_lock(&pool->lock);
    hal_word_t taken = pool->taken;
    pool->taken |= (taken + 1) & ((1U << ANT__POOL_SLOTS) - 1); /* the lowest clear bit */
    ant__spin_unlock(&pool->lock);
    while (taken >> slot & 1)
        slot++;
    if (slot == ANT__POOL_SLOTS)
        return false;

    struct job *job = &pool->slots[slot];
    fill(job, pool, fork);
    count_chip_jobs(pool, 1);
    /* The bit first, since whoever closes the job clears it. An add, since latecomers to the
     * slot's last job may be counted in just now. */
    hal_fetch_or(&pool->open, (hal_word_t)1 << slot);
    hal_fetch_add(&job->state, LIVE | OPEN);
    wake(pool);
    return true;
}

void ant__pool_post(struct pool *pool, const struct fork *fork) {
    if (post_to_slot(pool, fork))
        return;
    struct job *job = ant_alloc(ANT_DRAM, sizeof *job);
    if (!job)
        ant_panic("DRAM has no room for another fork to wait in");
    fill(job, pool, fork);
    job->state = LIVE | OPEN | HOLDER;
    count_chip_jobs(pool, 1);
    ant__spin_lock(&pool->lock);
    job->next_in_backlog = (struct job *)pool->backlog;
    hal_store(&pool->backlog, (hal_word_t)job);
    ant__spin_unlock(&pool->lock);
    wake(pool);
}

/* Its bit in the pool's masks, or 0 if it is in no slot. */
static inline hal_word_t slot_bit(const struct job *job) {
    uintptr_t offset = (uintptr_t)job - (uintptr_t)job->pool->slots;
    return offset < sizeof job->pool->slots ? (hal_word_t)1 << offset / sizeof *job : 0;
}

static void retire(struct job *job) {
    struct pool *pool = job->pool;
    if (!pool) /* it is on its forker's stack */
        return;
    hal_word_t bit = slot_bit(job);
    if (!bit) {
        ant_free(job);
        return;
    }
    ant__spin_lock(&pool->lock);
    pool->taken &= ~bit;
    ant__spin_unlock(&pool->lock);
}

void ant__job_hold(struct job *job) {
    hal_fetch_add(&job->state, HOLDER);
}

static void leave(struct job *job) {
    /* A latecomer may count itself in between the two. Then it is the one to end the job. */
    while (job && hal_fetch_add(&job->state, (hal_word_t)-HOLDER) == (LIVE | HOLDER) &&
           hal_compare_swap(&job->state, LIVE, 0) == LIVE) {
        struct fork fork = job->fork;
        retire(job);
        if (fork.continuation.function) {
            /* It goes on where the forker left off, so a chain of forks gets no deeper. */
            ant__task.job = fork.parent;
            ant__task.depth = fork.depth - 1;
            fork.continuation.function(fork.continuation.argument);
        }
        if (fork.done)
            ant__future_set(&fork.done->future, ANT__FUTURE_SET);
        job = fork.parent;
    }
}

static void close_job(struct job *job) {
    hal_word_t bit = slot_bit(job);
    if (bit) {
        hal_fetch_and(&job->pool->open, ~bit);
        count_chip_jobs(job->pool, -1);
    }
    hal_fetch_and(&job->state, ~(hal_word_t)OPEN);
}

/* Claims shrink as the job drains: few atomics, and yet the harts end together. Returns whether
 * the last claim was the caller's. */
static bool run_tasks(struct job *job) {
    ant_index_fn *task = job->fork.task;
    void *argument = job->fork.argument;
    size_t count = job->fork.count;
    size_t claimable = count ? count : 1; /* somebody has to close an empty job too */
    unsigned shift = job->pool->chunk_shift;

    for (size_t next; (next = hal_load(&job->next_index)) < claimable;) {
        size_t chunk = ((claimable - next - 1) >> shift) + 1;
        size_t index = hal_fetch_add(&job->next_index, chunk);
        if (index >= claimable)
            break;
        size_t end = index + chunk;
        bool last = end >= claimable;
        if (last) {
            close_job(job);
            end = count;
        }
        for (; index < end; index++)
            task(argument, index);
        if (last)
            return true;
    }
    return false;
}

/* An ant_cluster_start() may wait for anything, so it must be run by the hart that chose it, and
 * not by a latecomer. It may also run for long, so it gives up its slot first. */
static void run_started(struct job *job) {
    struct fork fork = job->fork;
    job->fork.continuation.function = NULL;
    job->fork.done = NULL;
    leave(job);
    ant__task.job = NULL;
    fork.continuation.function(fork.continuation.argument);
    if (fork.done)
        ant__future_set(&fork.done->future, ANT__FUTURE_SET);
}

static inline bool suits(const struct job *job, unsigned depth, const ant_signal_t *done) {
    return hal_load(&job->depth) >= depth || hal_load(&job->done) == (hal_word_t)done;
}

/* Works in a job that the caller holds, if it is to `run`, and lets go of it. */
static void work_in(struct job *job, bool run) {
    struct job *outer = ant__begin_part();
    unsigned outer_depth = ant__task.depth;
    uint8_t postponed = ant__task.postponed;
    ant__task.postponed = ant__teams_not_joined(ant__task.worker);
    if (run) {
        ant__task.job = job;
        ant__task.depth = job->fork.depth;
    }
    bool started = run && run_tasks(job) && !job->fork.depth;
    if (!started)
        leave(job);
    ant__task.postponed = postponed;
    if (started)
        run_started(job);
    ant__end_part(outer);
    ant__task.depth = outer_depth;
}

static OUT_OF_LINE void await_async_forks(struct job *job) {
    ant_signal_t done = {0};
    job->fork = (struct fork){.done = &done};
    job->pool = NULL;
    leave(job);
    ant__work_until(&done, "its fork", NULL);
}

/* The job is only there for the task's asynchronous forks to hold. */
void ant__fork_one(ant_index_fn *task, void *argument) {
    struct job job;
    struct job *outer = ant__begin_part();
    job.state = LIVE | HOLDER;
    ant__task.job = &job;
    ant__task.depth++;
    task(argument, 0);
    ant__end_part(outer);
    ant__task.depth--;
    /* Acquire: what those forks wrote. */
    if (unlikely(hal_load_acquire(&job.state) != (LIVE | HOLDER)))
        await_async_forks(&job);
}

static bool serve_backlog(struct pool *pool, unsigned depth, const ant_signal_t *done) {
    ant__spin_lock(&pool->lock);
    struct job *before = NULL;
    struct job *job = (struct job *)pool->backlog;
    for (; job && !suits(job, depth, done); job = job->next_in_backlog)
        before = job;
    if (job && before)
        before->next_in_backlog = job->next_in_backlog;
    else if (job)
        hal_store(&pool->backlog, (hal_word_t)job->next_in_backlog);
    ant__spin_unlock(&pool->lock);
    if (!job)
        return false;

    count_chip_jobs(pool, -1);
    if (job->fork.count > 1 && post_to_slot(pool, &job->fork))
        ant_free(job);
    else
        work_in(job, true);
    return true;
}

static __attribute__((noinline)) bool serve(struct pool *pool, unsigned depth,
                                            const ant_signal_t *done) {
    struct job *job = pool->slots;
    for (hal_word_t open = hal_load_acquire(&pool->open); open; open >>= 1, job++) {
        if (open & 1 && suits(job, depth, done)) {
            /* Acquire: if it is open, the fork in it is complete, and stays while we hold it. */
            bool is_open = hal_fetch_add(&job->state, HOLDER) & OPEN;
            work_in(job, is_open && suits(job, depth, done));
            return true;
        }
    }
    return hal_load(&pool->backlog) && serve_backlog(pool, depth, done);
}

bool ant__enter_job(struct worker *self, unsigned depth, const ant_signal_t *done) {
    struct pool *near = &self->cluster->pool;
    if ((hal_load(&near->open) | hal_load(&near->backlog)) && serve(near, depth, done))
        return true;
    return hal_load(&ant__chip_jobs.word) && self->computes && serve(self->chip_pool, depth, done);
}
