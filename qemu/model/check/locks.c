/* Locks of every kind, and the order in which they are taken. */
#include "check/check.h"

struct held {
    uint64_t lock;
    uint32_t node, context;
    bool is_shared;
};

/* The lock `to` was waited for while `from` was held. */
struct edge {
    struct key from_and_to;
    uint32_t next; /* of the same `from`; edges count from 1 */
    uint32_t holding, taking;
    unsigned hart;
};

struct node {
    uint32_t first_edge, visit;
};

static struct table edges = TABLE_OF(struct edge);
static struct node *nodes;
static uint32_t node_count = THE_EVENTS,
                node_capacity; /* the first are for locks without a place */

/* The number lies in the shadow, and so a lock's history ends with its memory's. */
static uint32_t node_of(uint64_t lock) {
    if (node_count + 1 >= node_capacity) {
        nodes = xrealloc(nodes, 2 * (size_t)(node_count + 1) * sizeof *nodes);
        for (; node_capacity < 2 * (node_count + 1); node_capacity++)
            nodes[node_capacity] = (struct node){0};
    }
    struct shadow_word *word = shadow_word(lock);
    if (!word)
        return lock <= THE_EVENTS ? (uint32_t)lock : 0;
    word->lock = word->lock ?: ++node_count;
    return word->lock;
}

static const struct edge *edge_numbered(uint32_t number) {
    return number ? (const struct edge *)edges.entries + number - 1 : NULL;
}

/* The first edge of a path, or NULL. Paths of more than `length` edges are not looked for. */
static const struct edge *path(uint32_t from, uint32_t to, uint32_t visit, unsigned length) {
    if (nodes[from].visit == visit || !length)
        return NULL;
    nodes[from].visit = visit;
    for (const struct edge *edge = edge_numbered(nodes[from].first_edge); edge;
         edge = edge_numbered(edge->next))
        if (edge->from_and_to.b == to || path((uint32_t)edge->from_and_to.b, to, visit, length - 1))
            return edge;
    return NULL;
}

static void add_edge(const struct checked *self, const struct held *outer,
                     const struct held *inner) {
    enum { LONGEST_CYCLE = 1024 };
    struct edge *edge = table_get(&edges, outer->node, inner->node);
    if (edge->taking)
        return;
    *edge = (struct edge){edge->from_and_to, nodes[outer->node].first_edge, outer->context,
                          inner->context, hart_of(self)};
    nodes[outer->node].first_edge = (uint32_t)edges.count;
    const struct edge *back = path(inner->node, outer->node, (uint32_t)edges.count, LONGEST_CYCLE);
    if (!back || !finding_begin(FOUND_LOCK_ORDER, edge->taking, back->taking, inner->lock, 1, NULL))
        return;
    finding_add(LOCKS, edge->hart, edge->taking);
    finding_add(LOCKS, edge->hart, edge->holding);
    finding_add(LOCKS, back->hart, back->taking);
    finding_add(LOCKS, back->hart, back->holding);
    finding_end();
}

static struct held *find_held(const struct checked *self, uint64_t lock) {
    for (size_t i = self->held_count; i--;)
        if (self->held[i].lock == lock)
            return &self->held[i];
    return NULL;
}

static void take(struct checked *self, struct held taken, bool has_waited) {
    if (!request.check_race)
        return;
    acquire(agent_of(self), clock_find(taken.lock, AS_LOCK));
    if (!taken.is_shared)
        acquire(agent_of(self), clock_find(taken.lock, AS_READERS));
    taken.node = node_of(taken.lock);
    if (has_waited && !find_held(self, taken.lock))
        for (const struct held *outer = self->held; outer < self->held + self->held_count; outer++)
            if (outer->node != taken.node && !(outer->is_shared && taken.is_shared))
                add_edge(self, outer, &taken);
    self->held = xrealloc(self->held, (self->held_count + 1) * sizeof *self->held);
    self->held[self->held_count++] = taken;
}

void lock_taken(struct checked *self, uint64_t lock, uint32_t context, bool has_waited) {
    take(self, (struct held){lock, .context = context}, has_waited);
}

void lock_released(struct checked *self, uint64_t lock) {
    struct held *held = find_held(self, lock);
    release(agent_of(self), clock_of(lock, held && held->is_shared ? AS_READERS : AS_LOCK));
    if (held)
        *held = self->held[--self->held_count];
}

static void has_locked(struct checked *self, struct call *call, uint64_t result) {
    (void)result;
    lock_taken(self, main_argument(call), call->context, true);
}

/* A thread that can give up is part of no deadlock. */
static void has_tried(struct checked *self, struct call *call, uint64_t result) {
    (void)result;
    lock_taken(self, main_argument(call), call->context, false);
}

static void has_locked_to_read(struct checked *self, struct call *call, uint64_t result) {
    (void)result;
    take(self, (struct held){call->argument[0], .context = call->context, true}, true);
}

static void has_tried_to_read(struct checked *self, struct call *call, uint64_t result) {
    (void)result;
    take(self, (struct held){call->argument[0], .context = call->context, true}, false);
}

static void unlock(struct checked *self, struct call *call) {
    lock_released(self, main_argument(call));
}

static void unlock_to_wait(struct checked *self, struct call *call) {
    note_place(self, call);
    unlock(self, call);
}

/* OpenMP's two locks without a name, which the hook's index gives. */
static void has_entered(struct checked *self, struct call *call, uint64_t result) {
    (void)result;
    lock_taken(self, call->hook->index, call->context, true);
}

static void exit_construct(struct checked *self, struct call *call) {
    lock_released(self, call->hook->index);
}

enum { POSIX = NOT_RUNTIMES | IF_ZERO };

const struct hook lock_hooks[] = {
    {"@(ant_@(mutex|fair)_lock|omp_set_?(nest_)lock|GOMP_critical_name_start)", note_place,
     .leave = has_locked},
    {"@(ant_@(mutex|fair)_try_lock|ant_mutex_lock_until|omp_test_?(nest_)lock)", note_place,
     has_tried, .flags = IF_TRUE},
    {"@(ant_@(mutex|fair)_unlock|omp_unset_?(nest_)lock|GOMP_critical_name_end)", .enter = unlock},
    {"ant_condition_wait?(_until)", unlock_to_wait, has_locked, .index = 1},

    {"pthread_@(mutex_|spin_|rwlock_wr)lock", note_place, has_locked, .flags = POSIX},
    {"pthread_@(@(mutex|spin)_@(try|timed|clock)|rwlock_@(try|timed|clock)wr)lock", note_place,
     has_tried, .flags = POSIX},
    {"pthread_rwlock_rdlock", note_place, has_locked_to_read, .flags = POSIX},
    {"pthread_rwlock_@(try|timed|clock)rdlock", note_place, has_tried_to_read, .flags = POSIX},
    {"pthread_@(mutex|spin|rwlock)_unlock", unlock, .flags = NOT_RUNTIMES},
    {"pthread_cond_?(timed|clock)wait", unlock_to_wait, has_locked, NOT_RUNTIMES, .index = 1},

    {"GOMP_critical_start", note_place, has_entered, .index = THE_CRITICAL},
    {"GOMP_critical_end", exit_construct, .index = THE_CRITICAL},
    {"GOMP_atomic_start", note_place, has_entered, .index = THE_ATOMIC},
    {"GOMP_atomic_end", exit_construct, .index = THE_ATOMIC},
    {0},
};
