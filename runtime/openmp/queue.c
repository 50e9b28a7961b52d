/* Where deferred tasks wait, and how threads find them.
 *
 * A seat takes the newest of its own queue, and steals the oldest of another's.
 * At a barrier it takes any task. Inside a task it takes only descendants of that one, as OpenMP
 * requires, and looks for them only with the seat that stole a child.
 *
 * Nobody polls. A seat with tasks sets its `offering` bit and then looks for hungry seats; an idle
 * one sets its `hungry` bit and then looks for offers. So at least one of them sees the other. */
#include "runtime/openmp/openmp.h"

#define NONE ((unsigned)-1)

enum { OTHER_OFFERS = 4 };

static hal_word_t bit_of(unsigned number) {
    return (hal_word_t)1 << number % ANT__WORD_BITS;
}

/* Both return whether the bit was set before. */
static bool set_bit(hal_word_t *bits, unsigned number) {
    return hal_fetch_or(&bits[number / ANT__WORD_BITS], bit_of(number)) & bit_of(number);
}

static bool clear_bit(hal_word_t *bits, unsigned number) {
    return hal_fetch_and(&bits[number / ANT__WORD_BITS], ~bit_of(number)) & bit_of(number);
}

static unsigned first_set(const hal_word_t *bits, unsigned from, unsigned end) {
    for (; from < end; from += ANT__WORD_BITS - from % ANT__WORD_BITS) {
        hal_word_t word = hal_load(&bits[from / ANT__WORD_BITS]) >> from % ANT__WORD_BITS;
        if (word)
            return (from += __builtin_ctzl(word)) < end ? from : NONE;
    }
    return NONE;
}

/* The seats of a group each start from themselves, or they would all fall on one. */
static inline unsigned nearest_set(const hal_word_t *bits, const struct seat *me) {
    const struct group *group = me->group;
    if (me->size <= ANT__WORD_BITS && !hal_load(bits))
        return NONE;
    unsigned found = first_set(bits, me->number + 1, group->first + group->size);
    if (found == NONE)
        found = first_set(bits, group->first, me->size);
    return found == NONE ? first_set(bits, 0, group->first) : found;
}

static void wake_a_thief(const struct seat *me) {
    const struct team_of_seats *team = me->team;
    for (unsigned number; (number = nearest_set(team->hungry, me)) != NONE;) {
        if (clear_bit(team->hungry, number)) {
            wake(team->seats[number]->position.hart, 1);
            return;
        }
    }
}

/* Until a region has had a task, its barriers do not look for any. */
void ant__omp_expect_tasks(struct seat *me) {
    for (unsigned i = 0; i < me->group->peer_count; i++)
        hal_store(&me->group->peers[i].group->has_tasks, true);
    ant__omp_wake_team(me);
}

/* These two under the queue's lock. */
static void insert(struct task_queue *queue, struct task *task, struct task *older) {
    task->older = older;
    task->newer = older ? older->newer : queue->oldest;
    *(task->newer ? &task->newer->older : &queue->newest) = task;
    *(older ? &older->newer : &queue->oldest) = task;
    hal_store(&queue->pushed, hal_load(&queue->pushed) + 1);
}

static void extract(struct task_queue *queue, const struct task *task, bool stolen) {
    *(task->newer ? &task->newer->older : &queue->newest) = task->older;
    *(task->older ? &task->older->newer : &queue->oldest) = task->newer;
    if (stolen)
        hal_store(&queue->stolen, hal_load(&queue->stolen) + 1);
    else
        hal_store(&queue->pushed, hal_load(&queue->pushed) - 1);
}

/* The caller's own task keeps the team from ending meanwhile. */
static void enqueue_in_common(struct task *task) {
    struct team_of_seats *team = task->team;
    ant_lock(&team->common.lock);
    struct task *older = team->common.newest;
    while (older && older->priority < task->priority)
        older = older->older;
    insert(&team->common, task, older);
    ant_unlock(&team->common.lock);
    ant__omp_wake_team(team->seats[0]);
}

void ant__omp_enqueue(struct seat *me, struct task *task) {
    if (!me || task->priority) {
        enqueue_in_common(task);
        return;
    }
    ant_lock(&me->queue.lock);
    if (!me->queue.newest) {
        hal_store(&me->queue.oldest_depth, task->depth);
        set_bit(me->team->offering, me->number);
    }
    insert(&me->queue, task, me->queue.newest);
    ant_unlock(&me->queue.lock);
    if (me->victim)
        wake(me->victim - 1, 1);
    wake_a_thief(me);
}

/* A seat that is still at the last region's end must leave the next one's tasks alone. */
static bool is_behind(const struct seat *me) {
    return hal_load(&me->team->regions) != me->region;
}

/* `ancestor` is NULL at a barrier. */
static bool may_run(const struct seat *me, const struct task *task, const struct task *ancestor) {
    if (!ancestor)
        return !is_behind(me);
    while (task->depth > ancestor->depth)
        task = task->parent;
    return task == ancestor;
}

static OUT_OF_LINE struct task *take_common(struct seat *me, const struct task *ancestor) {
    struct task_queue *queue = &me->team->common;
    ant_lock(&queue->lock);
    struct task *task = queue->oldest;
    while (task && !may_run(me, task, ancestor))
        task = task->newer;
    if (task)
        extract(queue, task, false);
    ant_unlock(&queue->lock);
    return task;
}

/* Releases the lock. */
static inline struct task *take(struct seat *owner, struct task *task, bool stolen) {
    if (task) {
        extract(&owner->queue, task, stolen);
        if (!owner->queue.newest)
            clear_bit(owner->team->offering, owner->number);
        else if (stolen)
            hal_store(&owner->queue.oldest_depth, owner->queue.oldest->depth);
    }
    ant_unlock(&owner->queue.lock);
    return task;
}

/* Whatever the seat has queued since a task began descends from that task. */
static bool run_own(struct seat *me, const struct task *ancestor) {
    struct task *task = NULL;
    if (unlikely(hal_load(&me->team->common.pushed)))
        task = take_common(me, ancestor);
    if (!task && queued(&me->queue) && hal_load(&me->queue.pushed) != me->task->mark) {
        ant_lock(&me->queue.lock);
        task = take(me, me->queue.newest, false);
    }
    if (task) {
        if (unlikely(me->hungry))
            ant__omp_stop_helping(me);
        ant__omp_run_task(me, task);
    }
    return task;
}

/* Thieves line up on a lock of their own, so that the owner never waits behind more than one. */
static struct task *take_oldest(const struct seat *me, struct seat *owner,
                                const struct task *ancestor) {
    struct task *task = NULL;
    ant_lock(&owner->thieves);
    if (queued(&owner->queue)) {
        ant_lock(&owner->queue.lock);
        task = owner->queue.oldest;
        task = take(owner, task && may_run(me, task, ancestor) ? task : NULL, true);
    }
    ant_unlock(&owner->thieves);
    return task;
}

static bool steal(struct seat *me, struct seat *owner, const struct task *ancestor) {
    struct task *task = queued(&owner->queue) ? take_oldest(me, owner, ancestor) : NULL;
    if (!task)
        return false;
    if (me->hungry)
        clear_bit(me->team->hungry, me->number);
    me->hungry = false;

    unsigned outer = me->victim;
    me->victim = task->parent->hart + 1;
    hal_store(&task->parent->thief, (hal_word_t)me);
    ant__omp_run_task(me, task);
    me->victim = outer;
    return true;
}

bool ant__omp_run_descendant(struct seat *me) {
    if (run_own(me, me->task))
        return true;
    struct seat *thief = (struct seat *)hal_load(&me->task->thief);
    return thief && steal(me, thief, me->task);
}

void ant__omp_work_until(struct seat *me, const hal_word_t *word, hal_word_t value,
                         const char *what) {
    struct wait wait = {.what = what};
    /* Acquire: what the awaited tasks wrote. */
    while (hal_load_acquire(word) != value)
        if (ant__omp_run_descendant(me))
            wait.turns = 0;
        else
            ant__pause_between_errands(&wait);
}

/* Of the nearest offer and a few by chance, the one closest to the root, which is probably the
 * largest. Taking always the nearest would cut a cluster's work to crumbs before leaving it. */
static struct seat *choose_victim(struct seat *me, unsigned nearest) {
    const struct team_of_seats *team = me->team;
    struct seat *best = team->seats[nearest];
    hal_word_t least = hal_load(&best->queue.oldest_depth);
    for (unsigned i = 0; i < OTHER_OFFERS && least > 1; i++) {
        me->dice = me->dice * 1664525 + 2 * me->number + 1013904223;
        unsigned other = first_set(team->offering, (uint64_t)me->dice * me->size >> 32, me->size);
        hal_word_t depth =
            other == NONE ? least : hal_load(&team->seats[other]->queue.oldest_depth);
        if (depth < least) {
            least = depth;
            best = team->seats[other];
        }
    }
    return best;
}

void ant__omp_help(struct seat *me, struct wait *wait) {
    struct team_of_seats *team = me->team;
    if (run_own(me, NULL)) {
        wait->turns = 0;
        return;
    }
    unsigned owner = nearest_set(team->offering, me);
    if (owner != NONE && !is_behind(me)) {
        steal(me, choose_victim(me, owner), NULL);
        wait->turns = 0;
    } else if (!set_bit(team->hungry, me->number)) {
        me->hungry = true; /* and it looks once more before it sleeps */
    } else {
        ant__pause_between_errands(wait);
    }
}

/* If it was woken for a task that it will not take, another has to be. */
void ant__omp_stop_helping(struct seat *me) {
    me->hungry = false;
    if (!clear_bit(me->team->hungry, me->number))
        wake_a_thief(me);
}
