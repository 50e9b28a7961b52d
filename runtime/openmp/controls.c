/* The routines that read and set control variables, or ask about the team. */
#include "runtime/openmp/openmp.h"

struct controls *ant__omp_change_controls(void) {
    struct task *task = my_seat()->task;
    /* Children keep what they inherited; those in a taskgroup are not counted in `live`. */
    if (task->own_controls && hal_load_acquire(&task->live) == 1 && !task->taskgroup)
        return task->controls;
    struct controls *copy = ant__omp_allocate(ant_hart(), sizeof *copy);
    *copy = *task->controls;
    copy->replaced = task->own_controls;
    return task->controls = task->own_controls = copy;
}

void ant__omp_free_controls(struct task *task) {
    for (struct controls *controls; (controls = task->own_controls);) {
        task->own_controls = controls->replaced;
        ant_free(controls);
    }
}

static const struct controls *controls(void) {
    return my_seat()->task->controls;
}

static struct settings *settings(void) {
    my_seat();
    return &ant__omp_settings;
}

#define GETTER(name, value)                                                                        \
    int name(void) {                                                                               \
        return (int)(value);                                                                       \
    }
GETTER(omp_get_thread_num, ant__omp_seat ? ant__omp_seat->number : 0)
GETTER(omp_get_num_threads, ant__omp_seat ? ant__omp_seat->size : 1)
GETTER(omp_get_level, my_seat()->team->level)
GETTER(omp_get_active_level, my_seat()->team->active_level)
GETTER(omp_in_parallel, my_seat()->team->active_level > 0)
GETTER(omp_get_max_threads, controls()->threads)
GETTER(omp_get_thread_limit, controls()->thread_limit)
GETTER(omp_get_dynamic, controls()->dynamic)
GETTER(omp_get_max_active_levels, controls()->active_levels)
GETTER(omp_get_supported_active_levels, MOST_LEVELS)
GETTER(omp_get_nested,
       omp_get_max_active_levels() > 1 && omp_get_max_active_levels() > omp_get_active_level())
GETTER(omp_get_default_device, controls()->device)
GETTER(omp_get_team_num, controls()->team)
GETTER(omp_get_num_teams, controls()->teams)
GETTER(omp_get_cancellation, settings()->cancellation)
GETTER(omp_get_max_task_priority, settings()->most_priority)
GETTER(omp_get_max_teams, settings()->teams)
GETTER(omp_get_teams_thread_limit, settings()->teams_thread_limit)

void omp_set_num_threads(int threads) {
    ant__omp_change_controls()->threads = threads > 0 ? threads : 1;
}

void omp_set_dynamic(int dynamic) {
    ant__omp_change_controls()->dynamic = dynamic;
}

void omp_set_max_active_levels(int levels) {
    if (levels >= 0)
        ant__omp_change_controls()->active_levels = (unsigned)smaller(levels, MOST_LEVELS);
}

void omp_set_nested(int nested) {
    omp_set_max_active_levels(nested ? MOST_LEVELS : controls()->active_levels > 0);
}

void omp_set_default_device(int device) {
    ant__omp_change_controls()->device = device;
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
    struct controls *controls = ant__omp_change_controls();
    controls->schedule = schedule;
    controls->chunk = chunk > 0 ? chunk : kind != omp_sched_static;
}

void omp_get_schedule(omp_sched_t *schedule, int *chunk) {
    *schedule = controls()->schedule;
    *chunk = controls()->chunk;
}

static const struct seat *ancestor_at(int level) {
    const struct seat *seat = my_seat();
    if ((unsigned)level > seat->team->level)
        return NULL;
    while (seat->team->level != (unsigned)level)
        seat = seat->team->outer;
    return seat;
}

int omp_get_ancestor_thread_num(int level) {
    const struct seat *seat = ancestor_at(level);
    return seat ? (int)seat->number : -1;
}

int omp_get_team_size(int level) {
    const struct seat *seat = ancestor_at(level);
    return seat ? (int)seat->size : -1;
}

double omp_get_wtime(void) {
    let_others_run();
    return (double)ant_cycles() / (double)ant_cycles_per_second();
}

double omp_get_wtick(void) {
    return 1 / (double)ant_cycles_per_second();
}
