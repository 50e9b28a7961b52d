/* OpenMP's barriers and explicit tasks. Its regions are teams, and its locks are in locks.c.
 *
 * The runtime keeps a deferred task's function in a word of the task, and loads it from there to
 * call it. That word ties the call to the construct that made the task. */
#include "check/check.h"

#include <stdlib.h>

/* GCC's. */
enum { TARGET_NOWAIT = 1, TASK_FINAL = 2, TASK_DEPEND = 8, LOOP_IF = 1 << 10, NOGROUP = 1 << 11 };
enum { DEPEND_IN = 1, MAX_DEPENDENCES = 1 << 20 };

struct dependence {
    uint64_t address;
    bool only_reads;
};

/* One call that makes tasks. */
struct creation {
    uint64_t references;
    uint64_t function, size;
    struct agent parent; /* as it was. Its `children` and `taskgroup` are held */
    struct clock *start;
    bool is_undeferred, is_final, is_target;
    struct creation *next_target;
    struct dependence *dependences;
    size_t dependence_count;
};

struct queued {
    struct key word;
    struct creation *creation;
};

struct enclosing_group {
    struct clock *taskgroup;
    struct enclosing_group *next;
};

static struct table queued = TABLE_OF(struct queued);
static struct creation *targets; /* that have yet to begin, oldest first */

static void drop(struct creation *creation) {
    if (!creation || --creation->references)
        return;
    clock_drop(creation->start);
    clock_drop(creation->parent.children);
    clock_drop(creation->parent.taskgroup);
    free(creation->dependences);
    free(creation);
}

/* A detached task ends when its event is fulfilled, and nothing says which task that is. */
static void acquire_with_events(struct agent *agent, const struct clock *clock) {
    acquire(agent, clock);
    acquire(agent, clock_find(THE_EVENTS, AS_OBJECT));
}

static void fulfil(struct checked *self, struct call *call) {
    (void)call;
    release(agent_of(self), clock_of(THE_EVENTS, AS_OBJECT));
}

/* ---- Dependences. Each address has two clocks for each parent ---- */

/* GCC's array has a short form, and a long one that begins with 0 and may end in depend objects. */
static struct dependence *read_dependences(uint64_t array, size_t *count) {
    bool is_long = !guest_word(array, 0);
    *count = array ? min_u64(guest_word(array, is_long), MAX_DEPENDENCES) : 0;
    uint64_t writers = is_long ? guest_word(array, 2) + guest_word(array, 3) : guest_word(array, 1);
    uint64_t direct = is_long ? writers + guest_word(array, 4) : *count;
    struct dependence *list = *count ? xrealloc(NULL, *count * sizeof *list) : NULL;
    for (size_t i = 0; i < *count; i++) {
        uint64_t word = guest_word(array, (is_long ? 5 : 2) + i);
        list[i] = i < direct
                      ? (struct dependence){word, i >= writers}
                      : (struct dependence){guest_word(word, 0), guest_word(word, 1) == DEPEND_IN};
    }
    return list;
}

static uint64_t aspect_of(uint64_t parent, bool of_readers) {
    return UINT64_C(1) << 62 | parent << 1 | of_readers;
}

static void await_predecessors(struct agent *agent, uint64_t parent, const struct dependence *list,
                               size_t count) {
    for (size_t i = 0; i < count; i++) {
        acquire_with_events(agent, clock_find(list[i].address, aspect_of(parent, false)));
        if (!list[i].only_reads)
            acquire(agent, clock_find(list[i].address, aspect_of(parent, true)));
    }
}

static void has_awaited_dependences(struct checked *self, struct call *call, uint64_t result) {
    size_t count;
    struct dependence *list = read_dependences(main_argument(call), &count);
    (void)result;
    await_predecessors(agent_of(self), agent_of(self)->number, list, count);
    free(list);
}

/* ---- Barriers and task groups ---- */

static struct clock *next_barrier(const struct agent *agent) {
    return clock_of(agent->team, AS_BARRIER + agent->barriers % 2);
}

static void arrive(struct checked *self, struct call *call) {
    (void)call;
    agent_end_chunks(agent_of(self));
    if (agent_of(self)->team)
        release(self->agent, next_barrier(self->agent));
}

static void depart(struct checked *self, struct call *call, uint64_t result) {
    (void)call, (void)result;
    if (agent_of(self)->team)
        acquire_with_events(self->agent, next_barrier(self->agent));
    self->agent->barriers++;
}

/* The one thread that gets NULL comes to that barrier only at the construct's end. */
static void depart_with_copy(struct checked *self, struct call *call, uint64_t result) {
    if (result)
        depart(self, call, result);
}

static void has_taken_chunk(struct checked *self, struct call *call, uint64_t result) {
    (void)call;
    if ((uint32_t)result && agent_of(self)->team)
        agent_begin_chunk(self->agent, hart_of(self));
    else
        agent_end_chunks(agent_of(self));
}

/* The runtime has one function for these and for the static schedules. */
static void has_taken_further_chunk(struct checked *self, struct call *call, uint64_t result) {
    if (agent_of(self)->before_chunks)
        has_taken_chunk(self, call, result);
}

static void end_ordered(struct checked *self, struct call *call) {
    (void)call;
    release(agent_of(self), clock_of(agent_of(self)->team, AS_ORDERED));
}

static void has_its_turn(struct checked *self, struct call *call, uint64_t result) {
    (void)call, (void)result;
    acquire(agent_of(self), clock_find(agent_of(self)->team, AS_ORDERED));
}

static void begin_group(struct checked *self, struct call *call) {
    struct agent *agent = agent_of(self);
    struct enclosing_group *enclosing = xrealloc(NULL, sizeof *enclosing);
    (void)call;
    *enclosing = (struct enclosing_group){agent->taskgroup, agent->enclosing};
    agent->enclosing = enclosing;
    agent->taskgroup = clock_new();
}

static void end_group(struct checked *self, struct call *call, uint64_t result) {
    struct agent *agent = agent_of(self);
    struct enclosing_group *enclosing = agent->enclosing;
    (void)call, (void)result;
    if (!enclosing)
        return;
    acquire_with_events(agent, agent->taskgroup);
    clock_drop(agent->taskgroup);
    agent->taskgroup = enclosing->taskgroup;
    agent->enclosing = enclosing->next;
    free(enclosing);
}

static void has_awaited_children(struct checked *self, struct call *call, uint64_t result) {
    (void)call, (void)result;
    acquire_with_events(agent_of(self), agent_of(self)->children);
}

/* ---- Explicit tasks ---- */

/* Outside a region there is no other thread that a task could run on. */
static struct creation *create(struct checked *self, struct call *call, uint64_t function,
                               bool is_deferrable, uint64_t depend) {
    struct agent *agent = agent_of(self);
    struct creation *creation = call->creation = xrealloc(NULL, sizeof *creation);
    agent->children = agent->children ?: clock_new();
    acquire(agent, agent->after_chunks); /* the task may share the thread's own data */
    *creation = (struct creation){
        .references = 1,
        .function = function,
        .parent = *agent,
        .start = call->clock = clock_new(), /* a copy function releases it again */
        .is_undeferred = !is_deferrable || agent->is_final || !agent->team,
        .is_final = agent->is_final,
    };
    creation->dependences = read_dependences(depend, &creation->dependence_count);
    clock_hold(agent->children);
    clock_hold(agent->taskgroup);
    release(agent, creation->start);
    return creation;
}

static void create_task(struct checked *self, struct call *call) {
    const uint64_t *given = call->argument;
    struct creation *creation =
        create(self, call, given[0], (uint8_t)given[5], given[6] & TASK_DEPEND ? given[7] : 0);
    creation->size = given[3];
    creation->is_final |= (given[6] & TASK_FINAL) != 0;
}

static void create_loop(struct checked *self, struct call *call) {
    const uint64_t *given = call->argument;
    if (!(given[5] & NOGROUP))
        begin_group(self, call);
    struct creation *creation = create(self, call, given[0], given[5] & LOOP_IF, 0);
    creation->size = given[3];
    creation->is_final |= (given[5] & TASK_FINAL) != 0;
}

static void create_target(struct checked *self, struct call *call) {
    const uint64_t *given = call->argument;
    struct creation *creation = create(self, call, given[1], given[6] & TARGET_NOWAIT, given[7]);
    struct creation **link = &targets;
    while (*link)
        link = &(*link)->next_target;
    *link = creation;
    creation->is_target = true;
    creation->references++;
}

static void has_created(struct checked *self, struct call *call, uint64_t result) {
    (void)result;
    if (call->creation->is_undeferred)
        acquire(agent_of(self), call->creation->start);
    drop(call->creation);
}

static void has_created_loop(struct checked *self, struct call *call, uint64_t result) {
    has_created(self, call, result);
    if (!(call->argument[5] & NOGROUP))
        end_group(self, call, result);
}

void openmp_on_store(struct creation *creation, uint64_t address) {
    if (creation->is_target || guest_word(address, 0) != creation->function)
        return;
    struct queued *entry = table_get(&queued, address, 0);
    creation->references++;
    drop(entry->creation);
    entry->creation = creation;
}

/* The caller gets a reference. */
static struct creation *creation_of(const struct checked *self, const struct call *call,
                                    uint64_t function) {
    for (struct creation **link = &targets, *target; (target = *link);
         link = &target->next_target) {
        if (target->function == function) {
            *link = target->next_target;
            return target;
        }
    }
    for (unsigned age = 1; queued.count && age <= RECENT_LOADS; age++) {
        uint64_t address = self->loads[(self->load_count - age) % RECENT_LOADS];
        struct queued *entry = table_find(&queued, address, 0);
        struct creation *creation = entry ? entry->creation : NULL;
        if (creation && creation->function == function) {
            entry->creation = NULL;
            return creation;
        }
    }
    struct creation *included = call > self->calls && call[-1].hook ? call[-1].creation : NULL;
    if (!included || included->function != function)
        return NULL;
    included->references++;
    return included;
}

static void end_task(struct checked *self, struct call *call, uint64_t result) {
    struct creation *creation = call->creation;
    const struct agent *parent = &creation->parent;
    const struct clock *clock = self->agent->clock;
    clock_join(parent->children, clock);
    clock_join(parent->taskgroup, clock);
    if (parent->team)
        clock_join(next_barrier(parent), clock);
    if (creation->is_undeferred)
        clock_join(creation->start, clock);
    for (size_t i = 0; i < creation->dependence_count; i++) {
        const struct dependence *each = &creation->dependences[i];
        clock_join(clock_of(each->address, aspect_of(parent->number, each->only_reads)), clock);
    }
    shadow_forget(call->argument[0], call->argument[0] + creation->size); /* its own copies */
    task_end(self, call, result);
    drop(creation);
}

bool openmp_task_begins(struct checked *self, struct call *call, uint64_t function) {
    struct creation *creation = call->creation = creation_of(self, call, function);
    if (!creation)
        return false;
    const struct agent *parent = &creation->parent;
    struct agent *agent = task_begin(self, call, creation->start);
    call->leave = end_task;
    agent->end = parent->end;
    agent->is_task = true;
    agent->is_final = creation->is_final;
    agent->team = creation->is_target ? 0 : parent->team;
    agent->barriers = parent->barriers;
    agent->taskgroup = clock_hold(parent->taskgroup);
    await_predecessors(agent, parent->number, creation->dependences, creation->dependence_count);
    return true;
}

const struct hook openmp_hooks[] = {
    {"GOMP_@(@(barrier|@(loop|sections)_end)?(_cancel)|single_copy_end|"
     "workshare_task_reduction_unregister)",
     arrive, .leave = depart},
    {"GOMP_single_copy_start", arrive, .leave = depart_with_copy},
    {"GOMP_@(ordered_end|doacross_?(ull_)post)", .enter = end_ordered},
    {"GOMP_@(ordered_start|doacross_?(ull_)wait)", .leave = has_its_turn},
    {"GOMP_@(sections_@(start|next)|loop_dynamic_next)", .leave = has_taken_chunk},
    {"GOMP_loop_?(ull_)?(nonmonotonic_)@(dynamic|guided)_start", .leave = has_taken_chunk},
    {"ant__omp_next_@(long|ull)", .leave = has_taken_further_chunk},
    {"GOMP_task", create_task, .leave = has_created},
    {"GOMP_taskloop?(_ull)", create_loop, .leave = has_created_loop},
    {"GOMP_target_ext", create_target, .leave = has_created},
    {"GOMP_taskwait", .leave = has_awaited_children},
    {"GOMP_taskwait_depend", .leave = has_awaited_dependences},
    {"GOMP_target_@(update_ext|enter_exit_data)", .leave = has_awaited_dependences, .index = 6},
    {"GOMP_taskgroup_start", .enter = begin_group},
    {"GOMP_taskgroup_end", .leave = end_group},
    {"omp_fulfill_event", .enter = fulfil},
    {0},
};
