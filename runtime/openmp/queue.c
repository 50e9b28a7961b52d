/* Where deferred tasks wait, and how threads find them.
 *
 * A thread takes the newest of its own deque, and steals the oldest of another's.
 * At a barrier it takes any task. Inside a task it takes only descendants of that one, as OpenMP
 * requires, and looks for them only with the thread that stole a child.
 * runtime/tasks/steal.h brings idle threads and queued tasks together. */
#include "runtime/openmp/openmp.h"

static bool wake_a_thief(const struct omp_thread *me) {
    unsigned thief = ant__steal_claim_idle(&me->stealer);
    if (thief != ANT__NO_BIT)
        wake_thread(me->team->threads[thief]);
    return thief != ANT__NO_BIT;
}

/* Until a region has had a task, its barriers do not look for any. */
void ant__omp_expect_tasks(struct omp_thread *me) {
    for (unsigned i = 0; i < me->group->peer_count; i++)
        hal_store(&me->group->peers[i].group->has_tasks, true);
    ant__omp_wake_team(me);
}

/* A thread's `has_work` bit stays set until a thief finds its deque empty, and sets `wanted`. No
 * thief goes to sleep while it sees the bit. So pushes wake thieves only until none is left asleep.
 */
void ant__omp_tell_thieves(struct omp_thread *me) {
    if (!hal_load(&me->group->has_tasks))
        ant__omp_expect_tasks(me);
    if (hal_load(&me->deque.tail) - hal_load(&me->deque.head) <= 1)
        hal_store(&me->oldest_depth, me->task->depth + 1);
    hal_store(&me->wanted, false);
    ant__bitmap_set(me->stealer.has_work, me->number);
    if (me->victim)
        wake_thread(me->victim);
    if (wake_a_thief(me))
        hal_store(&me->wanted, true);
}

/* The caller's own task keeps the team from ending meanwhile. */
static void enqueue_in_common(struct task *task) {
    struct task_queue *queue = &task->team->common;
    struct omp_thread *first = task->team->threads[0];
    ant__spin_lock(&queue->lock);
    struct task *older = queue->newest;
    while (older && older->priority < task->priority)
        older = older->older;
    task->older = older;
    task->newer = older ? older->newer : queue->oldest;
    *(task->newer ? &task->newer->older : &queue->newest) = task;
    *(older ? &older->newer : &queue->oldest) = task;
    hal_store(&queue->length, hal_load(&queue->length) + 1);
    ant__spin_unlock(&queue->lock);
    ant__omp_wake_team(first);
}

void ant__omp_enqueue(struct omp_thread *me, struct task *task) {
    if (!me || task->priority)
        enqueue_in_common(task);
    else
        push_task(me, task);
}

/* A thread that is still at the last region's end must leave the next one's tasks alone. */
static bool is_behind(const struct omp_thread *me) {
    return hal_load(&me->team->regions) != me->region;
}

/* `ancestor` is NULL at a barrier. */
static bool may_run(const struct omp_thread *me, const struct task *task,
                    const struct task *ancestor) {
    if (!ancestor)
        return !is_behind(me);
    while (task->depth > ancestor->depth)
        task = task->parent;
    return task == ancestor;
}

static OUT_OF_LINE bool run_common(struct omp_thread *me, const struct task *ancestor) {
    struct task_queue *queue = &me->team->common;
    ant__spin_lock(&queue->lock);
    struct task *task = queue->oldest;
    while (task && !may_run(me, task, ancestor))
        task = task->newer;
    if (task) {
        *(task->newer ? &task->newer->older : &queue->newest) = task->older;
        *(task->older ? &task->older->newer : &queue->oldest) = task->newer;
        hal_store(&queue->length, hal_load(&queue->length) - 1);
    }
    ant__spin_unlock(&queue->lock);
    if (!task)
        return false;
    if (me->is_idle)
        ant__omp_stop_helping(me);
    ant__omp_run_task(me, task);
    return true;
}

bool ant__omp_run_own(struct omp_thread *me, const struct task *ancestor) {
    return (unlikely(hal_load(&me->team->common.length)) && run_common(me, ancestor)) ||
           ant__omp_run_newest(me);
}

/* Under the deque's lock. If it is empty, this takes back its `has_work` bit, and asks for word of
 * the next push. */
static bool has_work(const struct omp_thread *me, struct omp_thread *owner) {
    if (!deque_is_empty(&owner->deque))
        return true;
    ant__bitmap_clear(me->stealer.has_work, owner->number);
    hal_swap(&owner->wanted, true);
    if (deque_is_empty(&owner->deque))
        return false;
    ant__bitmap_set(me->stealer.has_work, owner->number);
    wake_a_thief(me); /* one may have gone to sleep meanwhile */
    return true;
}

static struct task *take_oldest(const struct omp_thread *me, struct omp_thread *owner,
                                const struct task *ancestor) {
    struct task *task = NULL;
    ant__spin_lock(&owner->deque.lock);
    while (!task && has_work(me, owner))
        task = ant__omp_take_head(&owner->deque);
    if (task && !may_run(me, task, ancestor)) {
        deque_put_back(&owner->deque);
        hal_store(&owner->wanted, true);
        task = NULL;
    }
    if (task) {
        hal_store(&owner->oldest_depth, task->depth);
        ant__omp_count(task);
    }
    ant__spin_unlock(&owner->deque.lock);
    return task;
}

static bool steal(struct omp_thread *me, struct omp_thread *owner, const struct task *ancestor) {
    struct task *task = take_oldest(me, owner, ancestor);
    if (!task)
        return false;
    if (me->is_idle)
        ant__bitmap_clear(me->stealer.idle, me->number);
    me->is_idle = false;

    struct omp_thread *outer = me->victim;
    me->victim = task->parent->owner;
    hal_store(&me->wanted, true); /* by the new victim, and then by the old one again */
    hal_store(&task->parent->thief, (hal_word_t)me);
    ant__omp_run_task(me, task);
    me->victim = outer;
    hal_store(&me->wanted, true);
    return true;
}

bool ant__omp_run_descendant(struct omp_thread *me) {
    if (ant__omp_run_own(me, me->task))
        return true;
    struct omp_thread *thief = (struct omp_thread *)hal_load(&me->task->thief);
    return thief && steal(me, thief, me->task);
}

void ant__omp_work_until(struct omp_thread *me, const hal_word_t *word, hal_word_t value,
                         const char *what) {
    /* Acquire: what the awaited tasks wrote. */
    WORK_UNTIL(me, hal_load_acquire(word) == value, ant__omp_run_descendant(me), what);
}

static hal_word_t depth_of_oldest(const void *team, unsigned number) {
    return hal_load(&((const struct omp_team *)team)->threads[number]->oldest_depth);
}

bool ant__omp_help(struct omp_thread *me) {
    if (ant__omp_run_own(me, NULL))
        return true;
    unsigned victim = ant__steal_find_victim(&me->stealer);
    if (victim != ANT__NO_BIT && !is_behind(me)) {
        victim = ant__steal_best_victim(&me->stealer, victim, depth_of_oldest, me->team);
        steal(me, me->team->threads[victim], NULL);
        return true;
    }
    if (ant__bitmap_set(me->stealer.idle, me->number))
        return false;
    return me->is_idle = true; /* and it looks once more before it sleeps */
}

/* If it was woken for a task that it will not take, another has to be. */
void ant__omp_stop_helping(struct omp_thread *me) {
    me->is_idle = false;
    if (!ant__bitmap_clear(me->stealer.idle, me->number))
        wake_a_thief(me);
}
