/* Threads, barriers, and the objects that one thread sets and another waits for. */
#include "check/check.h"

enum { LINUX_EXIT = 93, LINUX_CALL_NUMBER = 7 };

/* A barrier has two clocks, since a thread may come to the next while others have yet to leave. */
struct barrier {
    struct key key;
    unsigned phase;
};

struct created {
    struct key thread;
    bool is_cooperative;
};

static struct table created = TABLE_OF(struct created);
static struct table barriers = TABLE_OF(struct barrier);

static void post(struct checked *self, struct call *call) {
    release(agent_of(self), clock_of(main_argument(call), AS_OBJECT));
}

static void has_waited(struct checked *self, struct call *call, uint64_t result) {
    (void)result;
    acquire(agent_of(self), clock_find(main_argument(call), AS_OBJECT));
}

static void acquire_calls_clock(struct checked *self, struct call *call, uint64_t result) {
    (void)result;
    acquire(agent_of(self), call->clock);
}

static void enter_once(struct checked *self, struct call *call) {
    (void)self;
    call->clock = clock_of(call->argument[0], AS_OBJECT);
}

static void enter_collective(struct checked *self, struct call *call) {
    release(agent_of(self), call->clock = clock_of(THE_COLLECTIVES, AS_OBJECT));
}

/* Atomics that are calls, such as those on a byte, count as sequentially consistent. */
static void enter_atomic(struct checked *self, struct call *call) {
    publish_word(self, main_argument(call), context_of_call(self));
    call->clock = clock_of(main_argument(call) & -sizeof(uint32_t), AS_WORD);
}

static void arrive(struct checked *self, struct call *call, uint64_t object) {
    const struct barrier *barrier = table_get(&barriers, object, 0);
    call->argument[0] = object;
    call->argument[1] = barrier->phase;
    release(agent_of(self), clock_of(object, AS_BARRIER + barrier->phase % 2));
}

static void arrive_at_object(struct checked *self, struct call *call) {
    arrive(self, call, call->argument[0]);
}

static void arrive_on_chip(struct checked *self, struct call *call) {
    arrive(self, call, MODEL_MAX_HARTS);
}

static void arrive_in_cluster(struct checked *self, struct call *call) {
    arrive(self, call, self->observer->hart->cluster);
}

static void depart(struct checked *self, struct call *call, uint64_t result) {
    struct barrier *barrier = table_get(&barriers, call->argument[0], 0);
    (void)result;
    barrier->phase += barrier->phase == call->argument[1];
    acquire(agent_of(self), clock_find(call->argument[0], AS_BARRIER + call->argument[1] % 2));
}

/* The program's own call of ant_thread_create() is the one hook that does nothing. */
static void create_thread(struct checked *self, struct call *call) {
    if (call > self->calls && call[-1].hook && !call[-1].hook->enter && !call[-1].hook->leave)
        ((struct created *)table_get(&created, call->argument[0], 0))->is_cooperative = true;
    release(agent_of(self), clock_of(call->argument[0], AS_STARTED));
}

static void begin_thread(struct checked *self, struct call *call) {
    self->identity = call->argument[0];
    acquire(agent_of(self), clock_find(self->identity, AS_STARTED));
    const struct created *thread = table_find(&created, self->identity, 0);
    self->agent->is_bound = thread && thread->is_cooperative; /* its hart's threads take turns */
}

static void end_thread(struct checked *self, struct call *call) {
    struct created *thread = table_find(&created, self->identity, 0);
    (void)call;
    if (thread)
        thread->is_cooperative = false;
    release(agent_of(self), clock_of(self->identity, AS_ENDED));
    agent_free(self->agent, hart_of(self));
    self->agent = NULL;
    self->call_count = self->held_count = self->deque_top = self->intended = 0;
    self->stack_low = UINT64_MAX;
}

static void has_joined_thread(struct checked *self, struct call *call, uint64_t result) {
    (void)result;
    acquire(agent_of(self), clock_find(call->argument[0], AS_ENDED));
}

/* glibc learns of a thread's end from a word that the kernel clears, to join it or to use its
 * stack again. */
static void enter_linux(struct checked *self, struct call *call) {
    if (call->argument[LINUX_CALL_NUMBER] == LINUX_EXIT)
        release(agent_of(self), clock_of(THE_EXITS, AS_OBJECT));
}

static void see_exits(struct checked *self, struct call *call) {
    (void)call;
    acquire(agent_of(self), clock_find(THE_EXITS, AS_OBJECT));
}

static void has_seen_exits(struct checked *self, struct call *call, uint64_t result) {
    (void)result;
    see_exits(self, call);
}

enum { OF_THREADS = ANY_CALLER | ALSO_NESTED };

const struct hook sync_hooks[] = {
    {"ant_@(semaphore_post|event_set|signal_set)", .enter = post},
    {"ant_@(semaphore|event|signal)_wait", .leave = has_waited},
    {"ant_@(@(semaphore|event|signal)_wait_until|semaphore_try_wait|signal_is_set)",
     .leave = has_waited, .flags = IF_TRUE},
    {"sem_post", .enter = post, .flags = NOT_RUNTIMES},
    {"sem_?(try|timed|clock)wait", .leave = has_waited, .flags = NOT_RUNTIMES | IF_ZERO},
    {"pthread_once", enter_once, acquire_calls_clock, .flags = NOT_RUNTIMES},
    {"call_once", enter_once, .leave = acquire_calls_clock},
    {"ant_@(broadcast|reduce|reduce_all)", enter_collective, .leave = acquire_calls_clock},
    {"__@(atomic|sync)_*_@(1|2|4|8|16)", enter_atomic, acquire_calls_clock, .flags = NOT_RUNTIMES},
    {"__atomic_@(load|store|exchange|compare_exchange)", enter_atomic, acquire_calls_clock,
     NOT_RUNTIMES, .index = 1},

    {"ant_barrier", arrive_on_chip, .leave = depart},
    {"ant_cluster_barrier", arrive_in_cluster, .leave = depart},
    {"pthread_barrier_wait", arrive_at_object, depart, .flags = NOT_RUNTIMES},

    {.names = "ant_thread_create"},
    {"ant__thread_post", create_thread, .flags = OF_THREADS | ALSO_LINUX},
    {"ant__thread_begin", begin_thread, .flags = OF_THREADS | ALSO_LINUX},
    {"ant__thread_end", end_thread, .flags = OF_THREADS | ALSO_LINUX},
    {"ant_thread_join", .leave = has_joined_thread, .flags = OF_THREADS},
    {"ant_thread_join_until", .leave = has_joined_thread, .flags = OF_THREADS | IF_TRUE},
    {"hal_user_trap", enter_linux, .flags = OF_THREADS | ONLY_LINUX},
    {"pthread_create", see_exits, .flags = OF_THREADS | ONLY_LINUX},
    {"__pthread_clockjoin_ex", .leave = has_seen_exits, .flags = OF_THREADS | ONLY_LINUX},
    {0},
};
