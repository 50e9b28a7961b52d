/* An empty body leaves no trace, so each timed call is made again here, with a body that counts. */
#include "apps/micro/overhead/overhead.h"

/* A hart writes only its own. */
struct counter {
    _Alignas(64) uint64_t sum;
    size_t barriers;
    bool early;
};

struct trial {
    struct counter *counters;
    size_t repeats;
    ant_signal_t joined;
    uint64_t sum_at_join;
    ant_lock_t lock;
    size_t increments;
    void *last_thread;
    size_t switches;
};

/* The terms cancel in pairs, so tasks 0 to n - 1 add up to expected_sum(n). If one is lost or is
 * repeated, the sum is right only by a chance of 2^-64. */
static void count_task(void *argument, size_t index) {
    const struct trial *trial = argument;
    trial->counters[ant_hart()].sum += ant_random(0, index + 1) - ant_random(0, index);
}

static uint64_t expected_sum(size_t tasks) {
    return ant_random(0, tasks) - ant_random(0, 0);
}

static uint64_t take_sum(const struct trial *trial) {
    uint64_t sum = 0;
    for (unsigned hart = 0; hart < ant_harts(); hart++) {
        sum += trial->counters[hart].sum;
        trial->counters[hart].sum = 0;
    }
    return sum;
}

static bool fork_runs_each_once(struct trial *trial, size_t tasks) {
    ant_fork(ANT_ALL_CLUSTERS, count_task, trial, tasks);
    return take_sum(trial) == expected_sum(tasks);
}

static void continuation(void *argument) {
    struct trial *trial = argument;
    trial->sum_at_join = take_sum(trial);
    ant_signal_set(&trial->joined);
}

static bool async_fork_runs_each_once(struct trial *trial, size_t tasks) {
    ant_fork_async(ANT_ALL_CLUSTERS, count_task, trial, tasks, continuation);
    ant_signal_wait(&trial->joined);
    return trial->sum_at_join == expected_sum(tasks);
}

static void count_hart(void *trial) {
    count_task(trial, ant_hart());
}

static bool team_runs_each_once(struct trial *trial) {
    for (size_t i = 0; i < trial->repeats; i++)
        ant_on_all(count_hart, trial);
    return take_sum(trial) == trial->repeats * expected_sum(ant_harts());
}

/* Each round looks at another hart. The second barrier keeps that one from running ahead. */
static void pass_barriers(void *argument) {
    const struct trial *trial = argument;
    struct counter *own = &trial->counters[ant_hart()];
    for (size_t round = 1; round <= trial->repeats; round++) {
        own->barriers = round;
        ant_barrier();
        own->early |= trial->counters[(ant_hart() + round) % ant_harts()].barriers != round;
        ant_barrier();
    }
}

static bool barrier_holds(struct trial *trial) {
    bool early = false;
    ant_on_all(pass_barriers, trial);
    for (unsigned hart = 0; hart < ant_harts(); hart++)
        early |= trial->counters[hart].early;
    return !early;
}

static void increment_under_lock(void *argument) {
    struct trial *trial = argument;
    ant_lock(&trial->lock);
    trial->increments += !ant_try_lock(&trial->lock);
    ant_unlock(&trial->lock);
}

static bool lock_excludes(struct trial *trial) {
    ant_on_all(increment_under_lock, trial);
    return trial->increments == ant_harts();
}

static void *count_switches(void *argument) {
    struct trial *trial = argument;
    char self;
    for (size_t i = 0; i < trial->repeats; i++) {
        trial->switches += trial->last_thread != &self;
        trial->last_thread = &self;
        ant_thread_yield();
    }
    trial->last_thread = NULL;
    return NULL;
}

static bool threads_alternate(struct trial *trial) {
    ant_thread_t *threads[2];
    for (int i = 0; i < 2; i++)
        if (!(threads[i] = ant_thread_create(ANT_THIS_HART, count_switches, trial, 0)))
            ant_app_refuse("there is no room for a thread");
    ant_thread_join(threads[0]);
    ant_thread_join(threads[1]);
    return trial->switches == 2 * trial->repeats;
}

static bool heap_takes_blocks_back(void) {
    size_t used = ant_heap_info(ANT_CLUSTER).used;
    char *first = ant_app_scratch(64);
    char *second = ant_app_scratch(64);
    bool disjoint = first + 64 <= second || second + 64 <= first;
    ant_free(first);
    ant_free(second);
    return disjoint && ant_heap_info(ANT_CLUSTER).used == used;
}

static uintptr_t fibonacci(int64_t n) {
    uintptr_t previous = 1;
    uintptr_t value = 0;
    while (n--) {
        uintptr_t next = previous + value;
        previous = value;
        value = next;
    }
    return value;
}

bool overhead_check(const struct overhead *job) {
    size_t tasks = (size_t)job->tasks_per_hart * ant_harts();
    struct trial trial = {.counters = ant_app_alloc(ant_harts(), sizeof(struct counter)),
                          .repeats = (size_t)job->repeats};
    for (unsigned hart = 0; hart < ant_harts(); hart++)
        trial.counters[hart] = (struct counter){0};

    bool right = job->allocated && job->yields == 2 * (size_t)job->tasks_per_hart &&
                 job->fib == fibonacci(job->fib_n) && job->lace_fib == job->fib &&
                 (ant_harts() == 1 || job->replies == (uintptr_t)job->repeats + 1);
    right = right && heap_takes_blocks_back();
    for (size_t i = 0; i < trial.repeats; i++)
        right = right && fork_runs_each_once(&trial, 1);
    return right && fork_runs_each_once(&trial, tasks) &&
           async_fork_runs_each_once(&trial, tasks) && team_runs_each_once(&trial) &&
           barrier_holds(&trial) && lock_excludes(&trial) && threads_alternate(&trial);
}
