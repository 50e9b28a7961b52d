/* The routines that read and set control variables, or ask about the team. */
#include "runtime/openmp/openmp.h"

struct icvs *ant__omp_change_icvs(void) {
    struct task *task = this_thread()->task;
    /* Children keep what they inherited; those in a taskgroup are not counted in `live`. */
    if (task->own_icvs && hal_load_acquire(&task->live) == 1 && !task->taskgroup)
        return task->icvs;
    struct icvs *copy = ant__omp_allocate(ant_hart(), sizeof *copy);
    *copy = *task->icvs;
    copy->replaced = task->own_icvs;
    return task->icvs = task->own_icvs = copy;
}

void ant__omp_free_icvs(struct task *task) {
    for (struct icvs *icvs; (icvs = task->own_icvs);) {
        task->own_icvs = icvs->replaced;
        ant_free(icvs);
    }
}

static const struct icvs *icvs(void) {
    return this_thread()->task->icvs;
}

static struct settings *settings(void) {
    this_thread();
    return &ant__omp_settings;
}

#define GETTER(name, value)                                                                        \
    int name(void) {                                                                               \
        return (int)(value);                                                                       \
    }
GETTER(omp_get_thread_num, ant__omp_current ? ant__omp_current->number : 0)
GETTER(omp_get_num_threads, ant__omp_current ? ant__omp_current->size : 1)
GETTER(omp_get_level, this_thread()->team->level)
GETTER(omp_get_active_level, this_thread()->team->active_level)
GETTER(omp_in_parallel, this_thread()->team->active_level > 0)
GETTER(omp_get_max_threads, icvs()->threads)
GETTER(omp_get_thread_limit, icvs()->thread_limit)
GETTER(omp_get_dynamic, icvs()->dynamic)
GETTER(omp_get_max_active_levels, icvs()->active_levels)
GETTER(omp_get_supported_active_levels, MAX_LEVELS)
GETTER(omp_get_nested,
       omp_get_max_active_levels() > 1 && omp_get_max_active_levels() > omp_get_active_level())
GETTER(omp_get_default_device, icvs()->device)
GETTER(omp_get_team_num, icvs()->team)
GETTER(omp_get_num_teams, icvs()->teams)
GETTER(omp_get_cancellation, settings()->cancellation)
GETTER(omp_get_max_task_priority, settings()->max_priority)
GETTER(omp_get_max_teams, settings()->teams)
GETTER(omp_get_teams_thread_limit, settings()->teams_thread_limit)

void omp_set_num_threads(int threads) {
    ant__omp_change_icvs()->threads = threads > 0 ? threads : 1;
}

void omp_set_dynamic(int dynamic) {
    ant__omp_change_icvs()->dynamic = dynamic;
}

void omp_set_max_active_levels(int levels) {
    if (levels >= 0)
        ant__omp_change_icvs()->active_levels = (unsigned)smaller(levels, MAX_LEVELS);
}

void omp_set_nested(int nested) {
    omp_set_max_active_levels(nested ? MAX_LEVELS : icvs()->active_levels > 0);
}

void omp_set_default_device(int device) {
    ant__omp_change_icvs()->device = device;
}

void omp_set_num_teams(int teams) {
    if (teams >= 0)
        settings()->teams = teams;
}

void omp_set_teams_thread_limit(int limit) {
    if (limit >= 0)
        settings()->teams_thread_limit = limit;
}

void omp_set_schedule(omp_sched_t schedule, int chunk) {
    unsigned kind = schedule & ~omp_sched_monotonic;
    if (kind < omp_sched_static || kind > omp_sched_auto)
        ant_panic("omp_set_schedule(): there is no schedule %u", kind);
    struct icvs *icvs = ant__omp_change_icvs();
    icvs->schedule = schedule;
    icvs->chunk = chunk > 0 ? chunk : kind != omp_sched_static;
}

void omp_get_schedule(omp_sched_t *schedule, int *chunk) {
    *schedule = icvs()->schedule;
    *chunk = icvs()->chunk;
}

static const struct omp_thread *ancestor_at(int level) {
    const struct omp_thread *thread = this_thread();
    if ((unsigned)level > thread->team->level)
        return NULL;
    while (thread->team->level != (unsigned)level)
        thread = thread->team->outer;
    return thread;
}

int omp_get_ancestor_thread_num(int level) {
    const struct omp_thread *thread = ancestor_at(level);
    return thread ? (int)thread->number : -1;
}

int omp_get_team_size(int level) {
    const struct omp_thread *thread = ancestor_at(level);
    return thread ? (int)thread->size : -1;
}

double omp_get_wtime(void) {
    ant__yield_if_needed();
    return (double)ant_cycles() / (double)ant_cycles_per_second();
}

double omp_get_wtick(void) {
    return 1 / (double)ant_cycles_per_second();
}
