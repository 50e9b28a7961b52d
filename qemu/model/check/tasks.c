/* Teams, forks, spawns and handlers. Each hands the runtime a function and an argument, and is
 * known again by those two when the runtime calls it. */
#include "check/check.h"

enum job_kind { JOB_TASK, JOB_TEAM, JOB_HANDLER };

struct job {
    struct key function_and_argument;
    enum job_kind kind;
    struct clock *start, *end;
    uint64_t open; /* calls in progress that wait for it */
    uint64_t owed; /* runs that nothing waits for */
};

static struct table jobs = TABLE_OF(struct job);
static struct table spawned_functions = TABLE_OF(struct key);

static struct job *add_job(uint64_t function, uint64_t argument, enum job_kind kind,
                           struct clock *start, struct clock *end) {
    struct job *job = table_get(&jobs, function, argument);
    job->kind = kind;
    job->start = start;
    job->end = end;
    return job;
}

static struct clock *start_of(struct checked *self, uint64_t function, uint64_t argument) {
    struct clock *start = clock_of(argument, function);
    release(agent_of(self), start);
    return start;
}

static void job_open(struct checked *self, uint64_t function, uint64_t argument, bool is_team) {
    struct job *job = add_job(function, argument, is_team ? JOB_TEAM : JOB_TASK,
                              start_of(self, function, argument), clock_of(argument, ~function));
    job->open++;
}

static void job_close(struct checked *self, uint64_t function, uint64_t argument) {
    ((struct job *)table_get(&jobs, function, argument))->open--;
    acquire(agent_of(self), clock_find(argument, ~function));
}

static bool is_in_handler(const struct thread *thread) {
    return innermost(thread)->trapped || (thread->depth && innermost(thread)[-1].trapped);
}

bool job_begins(struct checked *self, struct call *call, uint64_t function) {
    uint64_t argument = call->argument[0];
    struct job *job = table_find(&jobs, function, argument);
    if (job && (job->kind == JOB_HANDLER ? is_in_handler(self->observer->thread)
                                         : job->open || job->owed)) {
        job->owed -= job->owed && !job->open;
        struct agent *agent = task_begin(self, call, job->start);
        agent->end = job->end;
        agent->team = job->kind == JOB_TEAM ? (uintptr_t)job->start : 0;
        agent->is_task = job->kind != JOB_TEAM;
        agent->is_bound = job->kind == JOB_HANDLER; /* its hart may have masked it */
        return true;
    }
    const struct clock *start = clock_find(argument, function);
    if (!start || !table_find(&spawned_functions, function, 0))
        return false;
    struct agent *agent = task_begin(self, call, start);
    agent->end = clock_of(argument, ~function);
    agent->is_task = true;
    return true;
}

/* ---- Hooks. The main argument is the function, and the next its argument ---- */

static uint64_t next_argument(const struct call *call, unsigned distance) {
    return call->argument[call->hook->index + distance];
}

static void open_team(struct checked *self, struct call *call) {
    job_open(self, main_argument(call), next_argument(call, 1), true);
}

static void open_fork(struct checked *self, struct call *call) {
    job_open(self, main_argument(call), next_argument(call, 1), false);
}

static void close_job(struct checked *self, struct call *call, uint64_t result) {
    (void)result;
    job_close(self, main_argument(call), next_argument(call, 1));
}

static uint64_t task_count(const struct call *call) {
    uint64_t count = call->argument[2];
    return count <= UINT32_MAX && model_ram(call->argument[1], count * 2 * sizeof(uint32_t)) ? count
                                                                                             : 0;
}

static void open_tasks(struct checked *self, struct call *call) {
    for (uint64_t i = 0, tasks = call->argument[1]; i < task_count(call); i++)
        job_open(self, guest_word(tasks, 2 * i), guest_word(tasks, 2 * i + 1), false);
}

static void close_tasks(struct checked *self, struct call *call, uint64_t result) {
    (void)result;
    for (uint64_t i = 0, tasks = call->argument[1]; i < task_count(call); i++)
        job_close(self, guest_word(tasks, 2 * i), guest_word(tasks, 2 * i + 1));
}

/* Returns what the tasks of an asynchronous fork release as they end. */
static struct clock *continuation(struct checked *self, uint64_t function, uint64_t argument) {
    struct clock *end = agent_of(self)->end;
    if (!function)
        return end;
    if (function == check_image.signal_set || function == check_image.event_set) {
        release(self->agent, clock_of(argument, AS_OBJECT));
        return clock_of(argument, AS_OBJECT);
    }
    struct clock *start = start_of(self, function, argument);
    add_job(function, argument, JOB_TASK, start, end)->owed++;
    return start;
}

static void owe(struct checked *self, uint64_t function, uint64_t argument, uint64_t runs,
                struct clock *end) {
    add_job(function, argument, JOB_TASK, start_of(self, function, argument), end)->owed += runs;
}

static void fork_async(struct checked *self, struct call *call) {
    const uint64_t *given = call->argument;
    owe(self, given[1], given[2], given[3], continuation(self, given[4], given[2]));
}

static void fork_tasks_async(struct checked *self, struct call *call) {
    struct clock *end = continuation(self, call->argument[3], call->argument[4]);
    for (uint64_t i = 0, tasks = call->argument[1]; i < task_count(call); i++)
        owe(self, guest_word(tasks, 2 * i), guest_word(tasks, 2 * i + 1), 1, end);
}

/* Several clusters often get the same function and argument, and each a signal of its own. */
static void start_on_cluster(struct checked *self, struct call *call) {
    const uint64_t *given = call->argument;
    struct clock *end = clock_of(given[2], ~given[1]);
    owe(self, given[1], given[2], 1, end);
    clock_alias(given[3], AS_OBJECT, end);
}

void spawned(struct checked *self, uint64_t function, uint64_t argument) {
    if (!request.check_race)
        return;
    table_get(&spawned_functions, function, 0);
    start_of(self, function, argument);
}

static void spawn_slowly(struct checked *self, struct call *call) {
    spawned(self, call->argument[0], call->argument[1]);
}

static void has_joined_spawn(struct checked *self, struct call *call, uint64_t result) {
    (void)result;
    acquire(agent_of(self), clock_find(call->argument[1], ~call->argument[0]));
}

static void enable_handlers(struct checked *self, struct call *call) {
    (void)call;
    release(agent_of(self), clock_of(THE_HANDLERS, AS_OBJECT));
}

static void set_handler(struct checked *self, struct call *call) {
    struct clock *handlers = clock_of(THE_HANDLERS, AS_OBJECT);
    add_job(main_argument(call), next_argument(call, 1), JOB_HANDLER, handlers, handlers);
    enable_handlers(self, call);
}

static void has_disabled(struct checked *self, struct call *call, uint64_t result) {
    (void)call, (void)result;
    acquire(agent_of(self), clock_find(THE_HANDLERS, AS_OBJECT));
}

static void set_dma_handler(struct checked *self, struct call *call) {
    dma_awaited(self, call, true);
    set_handler(self, call);
}

static void asks_for_hart(struct checked *self, struct call *call) {
    (void)call;
    bind_to_hart(self);
}

const struct hook task_hooks[] = {
    {"ant_on_@(all|clusters|cluster)", open_team, .leave = close_job},
    {"GOMP_@(teams_reg|parallel?(_sections|_reductions|_loop_!(*start)))", open_team,
     .leave = close_job},
    {"ant_fork", open_fork, close_job, .index = 1},
    {"ant_fork_tasks", open_tasks, .leave = close_tasks},
    {"ant_fork_async", .enter = fork_async},
    {"ant_fork_tasks_async", .enter = fork_tasks_async},
    {"ant_cluster_start", .enter = start_on_cluster},
    {"ant__spawn_slowly", spawn_slowly, .flags = ANY_CALLER},
    {"ant__join_slowly", .leave = has_joined_spawn},

    {"ant_timer_start", set_handler, .index = 3},
    {"ant_irq_attach", set_handler, .index = 2},
    {"ant_dma_on_end", set_dma_handler, .index = 2},
    {"ant_irq_enable", .enter = enable_handlers},
    {"ant_@(timer_stop|irq_disable|irq_detach)", .leave = has_disabled},

    {"@(ant__hart_copy|ant_hart_in_cluster|ant_thread_self|pthread_@(self|getspecific)|"
     "sched_getcpu|omp_get_thread_num|GOMP_task_reduction_remap)",
     .enter = asks_for_hart},
    {0},
};
