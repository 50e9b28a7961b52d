/* The slow paths of spawn and join, and stealing. Every thread has a split deque.
 *
 * The top of a deque is private: its owner pushes and pops there with plain loads and stores. The
 * part below `split` is shared with thieves, under the lock of the owner's hart. Each fast path
 * makes one comparison, with ant__spawn_below or ant__join_from. Ordinarily those are the deque's
 * end and the split. To ask the owner to share more, one sets them so that both comparisons fail.
 * A deque that shares nothing is always in that state. */
#include "runtime/memory/heap.h"
#include "runtime/tasks/tasks.h"

/* Slots from `base` to `bottom` are stolen, to `split` shared, and to the top private. */
struct deque {
    struct ant__spawned *base, *bottom, *split, *end;
    hal_word_t *spawn_below, *join_from; /* the owner's TLS */
    struct deque *next;                  /* among its worker's `shared` */

    /* Who waits for the stolen spawn that the owner is running, if it is. */
    struct joiner {
        const struct hart *hart;
        const struct ant__thread *thread;
    } joiner;
    const struct ant__thread *owner;
};

__thread hal_word_t ant__deque_top HAL_HOT_TLS;
__thread hal_word_t ant__spawn_below HAL_HOT_TLS;
__thread hal_word_t ant__join_from HAL_HOT_TLS = UINTPTR_MAX;
static __thread struct deque own HAL_HOT_TLS;

static void request_sharing(const struct deque *deque, bool requested) {
    hal_store(deque->spawn_below, requested ? 0 : (hal_word_t)deque->end);
    hal_store(deque->join_from, requested ? UINTPTR_MAX : (hal_word_t)deque->split);
}

static void give_slots(void *slots, size_t size) {
    own.base = own.bottom = own.split = slots;
    own.end = own.base + size / sizeof *own.base;
    ant__deque_top = (hal_word_t)slots;
}

void ant__tasks_thread_begin(void) {
    struct worker *worker = ant__task.worker = ant__per_hart(ant__worker, ant__self());
    own.spawn_below = &ant__spawn_below;
    own.join_from = &ant__join_from;
    own.owner = ant__current;
    if (!ant__in_thread())
        give_slots(worker->slots, worker->slot_bytes);
}

/* At a thread's first spawn. Without room it gets no slots, and runs each spawn at its join. */
static OUT_OF_LINE void allocate_slots(const struct worker *self) {
    void *slots = ant__alloc_near(self->hart, self->slot_bytes);
    give_slots(slots ? slots : &own, slots ? self->slot_bytes : 0);
}

void ant__tasks_thread_end(void) {
    if (ant__deque_top != (hal_word_t)own.base)
        ant_panic("a thread ends before it has joined all its spawns");
    if (own.end != own.base)
        ant_free(own.base);
    give_slots(NULL, 0); /* it may go on, on another hart */
    request_sharing(&own, true);
}

/* Wakes up to `count` idle harts, the nearest first. Returns whether there were that many. */
static bool wake_thieves(const struct worker *self, size_t count) {
    for (unsigned index; count && (index = ant__steal_claim_idle(&self->stealer)) != ANT__NO_BIT;) {
        struct hart *thief = ant__hart(index);
        /* One that is busy comes too, but later. */
        count -= hal_load(&thief->idle) && !(ant__has_threads() && thief == self->hart);
        hal_store(&ant__per_hart(ant__worker, thief)->awaits_spawns, false);
        ant__wake_worker(thief, &thief->primary);
    }
    return !count;
}

/* Shares the older half of the private spawns. The caller holds the lock. */
static void share(struct worker *self) {
    hal_word_t top = ant__deque_top < (hal_word_t)own.end ? ant__deque_top : (hal_word_t)own.end;
    size_t count = (size_t)((struct ant__spawned *)top - own.split + 1) / 2;
    bool more_thieves = false;

    if (count) {
        if (own.bottom == own.split) {
            if (!(own.next = self->shared))
                ant__bitmap_set(self->stealer.has_work, self->stealer.index);
            self->shared = &own;
        }
        own.split += count;
        if (own.joiner.hart)
            ant__wake_worker(own.joiner.hart, own.joiner.thread);
        more_thieves = wake_thieves(self, count);
    }
    request_sharing(&own, more_thieves || own.bottom == own.split);
}

/* After the shared part has shrunk. The caller holds the lock. */
static void unlist_if_empty(struct worker *worker, const struct deque *deque) {
    if (deque->bottom != deque->split)
        return;
    struct deque **link = &worker->shared;
    while (*link != deque)
        link = &(*link)->next;
    if (!(*link = deque->next) && link == &worker->shared)
        ant__bitmap_clear(worker->stealer.has_work, worker->stealer.index);
    request_sharing(deque, true);
}

void ant__spawn_slowly(ant_spawn_fn *function, uintptr_t argument) {
    struct worker *self = ant__task.worker;
    if (unlikely(!own.base))
        allocate_slots(self);
    hal_word_t slot = ant__deque_top;
    ant__deque_top += sizeof(struct ant__spawned);
    if (slot < (hal_word_t)own.end)
        ((struct ant__spawned *)slot)->call = (ant_spawn_t){function, argument};
    if (hal_load(&ant__spawn_below)) /* nobody asks for work: the deque is just full */
        return;
    ant__spin_lock(&self->lock);
    share(self);
    ant__spin_unlock(&self->lock);
}

struct stolen {
    struct ant__spawned *slot;
    ant_spawn_t call;
    const struct ant__thread *owner;
};

/* Until `awaited` has ended, its thief is running it, and so that thread's deque is there. */
static struct stolen take_oldest(struct worker *self, struct worker *victim,
                                 const struct ant__spawned *awaited) {
    struct stolen stolen = {0};
    ant__spin_lock(&victim->lock);
    struct deque *deque = victim->shared;
    if (awaited)
        deque = ant__is_value(hal_load(&awaited->future)) ? NULL : awaited->thief_deque;
    if (deque && deque->bottom < deque->split) {
        struct ant__spawned *slot = deque->bottom++;
        stolen = (struct stolen){slot, slot->call, deque->owner};
        hal_store(&slot->future, 0);
        slot->stolen.thief = self;
        slot->thief_deque = &own;
        unlist_if_empty(victim, deque);
    }
    ant__spin_unlock(&victim->lock);
    return stolen;
}

/* Runs one of the victim's spawns: if `awaited` is given, one that descends from that. */
static bool steal(struct worker *self, struct worker *victim, const struct ant__spawned *awaited) {
    struct stolen stolen = {0};
    ant__spin_lock(&victim->thieves);
    if (ant__bitmap_test(self->stealer.has_work, victim->stealer.index))
        stolen = take_oldest(self, victim, awaited);
    ant__spin_unlock(&victim->thieves);
    if (!stolen.slot)
        return false;

    struct joiner outer = own.joiner;
    struct job *job = ant__task.job;
    uint8_t postponed = ant__task.postponed;
    own.joiner = (struct joiner){victim->hart, stolen.owner};
    ant__task.job = NULL;
    ant__task.postponed = ant__teams_not_joined(self);
    stolen.slot->stolen.result = stolen.call.function(stolen.call.argument);
    ant__task.postponed = postponed;
    ant__task.job = job;
    own.joiner = outer;
    ant__future_set(&stolen.slot->future, ANT__FUTURE_SET);
    return true;
}

static void steal_all(struct worker *self) {
    for (unsigned victim; (victim = ant__steal_find_victim(&self->stealer)) != ANT__NO_BIT;) {
        steal(self, ant__per_hart(ant__worker, ant__hart(victim)), NULL);
        ant__serve_teams(self);
    }
}

void ant__serve_spawns(struct worker *self) {
    steal_all(self);
    hal_store(&self->awaits_spawns, true);
    ant__bitmap_set(self->stealer.idle, self->stealer.index);
    steal_all(self);
}

/* Meanwhile it steals back from the thief alone (leapfrogging). Those spawns descend from the one
 * that it waits for, so its stack grows no deeper than if nothing had been stolen. */
static uintptr_t await_thief(struct worker *self, struct ant__spawned *slot) {
    struct wait wait = {"a stolen spawn", .future = &slot->future, .queue = &self->cluster->idle};

    ant__deque_top += sizeof *slot; /* the slot is still in use */
    ant__future_watch(&slot->future);
    while (!ant__is_value(hal_load_acquire(&slot->future)))
        if (steal(self, slot->stolen.thief, slot) || ant__serve_teams(self))
            wait.polls = 0;
        else
            ant__wait(&wait);
    ant__wait_end(&wait);
    ant__deque_top -= sizeof *slot;

    ant__spin_lock(&self->lock);
    own.bottom = own.split = slot;
    ant__spin_unlock(&self->lock);
    return slot->stolen.result;
}

uintptr_t ant__join_slowly(ant_spawn_fn *function, uintptr_t argument) {
    struct worker *self = ant__task.worker;
    struct ant__spawned *slot = (struct ant__spawned *)ant__deque_top;
    if (!own.base || slot < own.base)
        ant_panic("it joins more than it has spawned");

    ant__spin_lock(&self->lock);
    bool stolen = slot < own.bottom;
    if (slot >= own.split) {
        share(self);
    } else if (!stolen) {
        own.split = slot;
        request_sharing(&own, false);
        unlist_if_empty(self, &own);
    }
    ant__spin_unlock(&self->lock);
    return stolen ? await_thief(self, slot) : function(argument);
}
