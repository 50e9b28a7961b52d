/* Barriers and cancellation. A thread arrives once its own tasks and all their descendants have
 * ended, so that when all have arrived no task is left. The last of each group arrives at the team,
 * and the last of those lets every group go. */
#include "runtime/openmp/openmp.h"

enum { CANCEL_PARALLEL = 1, CANCEL_TASKGROUP = 8 }; /* the others are loops and sections */

static bool tasks_have_ended(const struct task *task) {
    /* Acquire: what they wrote. */
    for (const struct taskgroup *each = task->taskgroup; each && each->owner; each = each->outer)
        if (hal_load_acquire(&each->live) != 1)
            return false;
    return hal_load_acquire(&task->live) == 1;
}

void ant__omp_finish_tasks(struct omp_thread *me) {
    if (me->task->parent)
        ant_panic("an OpenMP barrier inside a task");
    while (ant__omp_run_own(me, NULL))
        continue;
    HELP_UNTIL(me, tasks_have_ended(me->task), "its tasks");
    ant__omp_forget_dependences(me->task);
}

/* One wake-up serves as many groups as are side by side. */
static inline void release(const struct group *mine, hal_word_t round) {
    const struct peer *end = mine->peers + mine->peer_count;
    for (const struct peer *peer = mine->peers; peer < end;) {
        unsigned first = peer->first_hart;
        unsigned next = first;
        for (; peer < end && peer->first_hart == next; next += peer++->harts)
            hal_store_release(&peer->group->round, round); /* the whole team's work */
        wake_harts(first, next - first);
    }
}

void GOMP_barrier(void) {
    struct omp_thread *me = this_thread();
    struct group *group = me->group;
    me->phase++;
    if (unlikely(hal_load(&group->has_tasks)))
        ant__omp_finish_tasks(me);
    if (unlikely(hal_load(&group->cancelled)))
        return;
    /* The release in ant__arrive() keeps this load before our arrival. */
    hal_word_t round = hal_load(&group->round);
    if (ant__arrive(&group->arrived, group->size) &&
        ant__arrive(&me->team->arrived, group->peer_count))
        release(group, round + 1);
    else
        HELP_UNTIL(me, hal_load_acquire(&group->round) != round || hal_load(&group->cancelled),
                   "an OpenMP barrier");
}
ALIAS(GOMP_loop_end, GOMP_barrier);
ALIAS(GOMP_sections_end, GOMP_barrier);

bool GOMP_barrier_cancel(void) {
    GOMP_barrier();
    return hal_load_acquire(&ant__omp_current->group->cancelled);
}
ALIAS(GOMP_loop_end_cancel, GOMP_barrier_cancel);
ALIAS(GOMP_sections_end_cancel, GOMP_barrier_cancel);

bool ant__omp_task_is_cancelled(const struct omp_thread *me, const struct task *task) {
    /* Acquire, here and below: cancelling implies a flush. */
    for (const struct taskgroup *each = task->taskgroup; each; each = each->outer)
        if (hal_load_acquire(&each->cancelled))
            return true;
    return hal_load_acquire(&me->group->cancelled);
}

bool GOMP_cancellation_point(int which) {
    struct omp_thread *me = this_thread();
    if (!ant__omp_settings.cancellation)
        return false;
    ant__yield_if_needed();
    if (which == CANCEL_TASKGROUP)
        return ant__omp_task_is_cancelled(me, me->task);
    if (which == CANCEL_PARALLEL)
        return hal_load_acquire(&me->group->cancelled);
    /* A loop that can be cancelled ends with a barrier, so the phase is enough to name it. */
    return hal_load_acquire(&me->team->cancelled_phase) == me->phase + 1;
}

static void cancel_taskgroup(struct taskgroup *taskgroup) {
    while (taskgroup && taskgroup->implicit && taskgroup->outer)
        taskgroup = taskgroup->outer;
    if (taskgroup)
        hal_store_release(&taskgroup->cancelled, true);
}

bool GOMP_cancel(int which, bool condition) {
    struct omp_thread *me = this_thread();
    if (!condition || !ant__omp_settings.cancellation)
        return GOMP_cancellation_point(which);
    if (which == CANCEL_TASKGROUP) {
        cancel_taskgroup(me->task->taskgroup);
    } else if (which == CANCEL_PARALLEL) {
        for (unsigned i = 0; i < me->group->peer_count; i++)
            hal_store_release(&me->group->peers[i].group->cancelled, true);
        ant__omp_wake_team(me);
    } else {
        hal_store_release(&me->team->cancelled_phase, me->phase + 1);
    }
    return true;
}
