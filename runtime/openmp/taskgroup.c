/* Taskgroups, task reductions and taskloops. */
#include "runtime/openmp/openmp.h"

_Static_assert(sizeof(struct taskgroup) <= SMALL_BLOCK, "it is taken from a thread's free list");

void GOMP_taskgroup_start(void) {
    struct omp_thread *me = this_thread();
    struct taskgroup *taskgroup = take_block(&me->small, SMALL_BLOCK);
    *taskgroup = (struct taskgroup){.live = 1, .owner = me->task, .outer = me->task->taskgroup};
    me->task->taskgroup = taskgroup;
}

void GOMP_taskgroup_end(void) {
    struct omp_thread *me = ant__omp_current;
    struct taskgroup *taskgroup = me->task->taskgroup;
    ant__omp_count_queued(me);
    ant__omp_work_until(me, &taskgroup->live, 1, "its taskgroup");
    me->task->taskgroup = taskgroup->outer;
    give_own_block(&me->small, taskgroup);
}

/* ---- Reductions. Each thread has zeroed copies of the variables; GCC's code combines them ---- */

/* The words of GCC's description. COPIES holds their alignment until we put their address there. */
enum {
    VARIABLES,
    BYTES_A_THREAD,
    COPIES,
    OUR_BLOCK = 5,
    OUR_SHARE = OUR_BLOCK,
    OUR_END,
    FIRST_VARIABLE
};
enum { ORIGINAL, OFFSET, WORDS_A_VARIABLE = 3 };

size_t ant__omp_reductions_size(const uintptr_t *reductions, unsigned threads) {
    if (reductions[BYTES_A_THREAD] > SIZE_MAX / 2 / threads)
        ant_panic("OpenMP has no room for %u copies of a reduction of %zu bytes", threads,
                  (size_t)reductions[BYTES_A_THREAD]);
    return reductions[BYTES_A_THREAD] * threads + reductions[COPIES];
}

static void place_copies(uintptr_t *reductions, void *memory, unsigned threads) {
    reductions[COPIES] = round_up((uintptr_t)memory, reductions[COPIES]);
    reductions[OUR_BLOCK] = (uintptr_t)memory;
    reductions[OUR_END] = reductions[COPIES] + reductions[BYTES_A_THREAD] * threads;
}

static uintptr_t *make_copies(uintptr_t *reductions, unsigned threads) {
    size_t size = ant__omp_reductions_size(reductions, threads);
    place_copies(reductions, ant__omp_allocate(ant_hart(), size), threads);
    return reductions;
}

void GOMP_taskgroup_reduction_register(uintptr_t *reductions) {
    struct omp_thread *me = ant__omp_current;
    me->task->taskgroup->reductions = make_copies(reductions, me->size);
}

void GOMP_taskgroup_reduction_unregister(uintptr_t *reductions) {
    ant_free((void *)reductions[OUR_BLOCK]);
}

/* A `scope` has other constructs inside it, so the thread holds on to the share a second time. */
void ant__omp_share_reductions(struct omp_thread *me, uintptr_t *reductions, void *memory) {
    place_copies(reductions, memory, me->size);
    reductions[OUR_SHARE] = (uintptr_t)me->share;
    hal_fetch_add(&me->share->passed, (hal_word_t)-1);
    GOMP_taskgroup_start();
    me->task->taskgroup->reductions = reductions;
    me->task->taskgroup->implicit = true;
}

void GOMP_workshare_task_reduction_unregister(bool cancelled) {
    struct omp_thread *me = ant__omp_current;
    struct share *share = (struct share *)me->task->taskgroup->reductions[OUR_SHARE];
    GOMP_taskgroup_end();
    ant__omp_leave_share(me, share);
    if (!cancelled)
        GOMP_barrier();
}

static void join_teams_taskgroup(struct omp_thread *me) {
    me->implicit.taskgroup = &me->team->taskgroup;
}

unsigned GOMP_parallel_reductions(ant_fn *function, void *data, unsigned threads, unsigned flags) {
    struct omp_team *team = ant__omp_prepare(threads, flags);
    team->taskgroup = (struct taskgroup){.reductions = make_copies(*(void **)data, team->size)};
    team->region.prologue = join_teams_taskgroup;
    ant__omp_run(team, function, data);
    return team->size;
}

/* `address` is a variable's own, or lies in some thread's copy. */
static bool remap(const uintptr_t *reductions, unsigned thread, void **address, void **original) {
    uintptr_t at = (uintptr_t)*address;
    bool is_copy = at >= reductions[COPIES] && at < reductions[OUR_END];
    uintptr_t offset = is_copy ? (at - reductions[COPIES]) % reductions[BYTES_A_THREAD] : 0;
    const uintptr_t *found = NULL;
    for (size_t i = 0; i < reductions[VARIABLES]; i++) {
        const uintptr_t *variable = reductions + FIRST_VARIABLE + i * WORDS_A_VARIABLE;
        if (is_copy ? variable[OFFSET] <= offset && (!found || variable[OFFSET] > found[OFFSET])
                    : variable[ORIGINAL] == at)
            found = variable;
    }
    if (!found)
        return false;
    offset = is_copy ? offset : found[OFFSET];
    *address = (void *)(reductions[COPIES] + thread * reductions[BYTES_A_THREAD] + offset);
    if (original)
        *original = (void *)(found[ORIGINAL] + offset - found[OFFSET]);
    return true;
}

/* The first `originals` variables' own addresses are wanted too, after the others. */
void GOMP_task_reduction_remap(size_t count, size_t originals, void **addresses) {
    const struct omp_thread *me = this_thread();
    for (size_t i = 0; i < count; i++) {
        void **original = i < originals ? &addresses[count + i] : NULL;
        const struct taskgroup *each = me->task->taskgroup;
        while (each &&
               !(each->reductions && remap(each->reductions, me->number, &addresses[i], original)))
            each = each->outer;
        if (!each)
            ant_panic("in_reduction names %p, which no enclosing construct reduces", addresses[i]);
    }
}

/* ---- Taskloops. A task's arguments begin with its two bounds, and then any reductions ---- */

enum {
    LOOP_UP = 1 << 8,
    LOOP_GRAINSIZE = 1 << 9, /* `amount` is that, and not the number of tasks */
    LOOP_DEFERRABLE = 1 << 10,
    LOOP_NOGROUP = 1 << 11,
    LOOP_REDUCTION = 1 << 12,
    LOOP_STRICT = 1 << 14,
};

static void taskloop(ant_fn *function, void *data, copy_fn *copy, long size, long alignment,
                     unsigned flags, iteration_t amount, int priority, struct loop loop,
                     bool wide) {
    struct omp_thread *me = this_thread();
    if (!(flags & LOOP_NOGROUP))
        GOMP_taskgroup_start();
    if (flags & LOOP_REDUCTION)
        GOMP_taskgroup_reduction_register(
            *(void **)((char *)data + 2 * (wide ? sizeof(iteration_t) : sizeof(long))));

    iteration_t tasks = amount ? amount : me->size;
    if (flags & LOOP_GRAINSIZE && amount)
        tasks = loop.count / amount;
    tasks = tasks ? tasks : 1;
    bool exact = flags & LOOP_GRAINSIZE && flags & LOOP_STRICT && amount;
    iteration_t each = exact ? amount : loop.count / tasks;
    iteration_t longer = exact ? 0 : loop.count % tasks;

    for (iteration_t i = 0, first = 0, end; first < loop.count; i++, first = end) {
        end = first + smaller(each + (i < longer), loop.count - first);
        struct task *task =
            ant__omp_create(me, function, data, copy, size, alignment, flags, priority);
        if (wide) {
            ((iteration_t *)task->arguments)[0] = value_at(&loop, first);
            ((iteration_t *)task->arguments)[1] = value_at(&loop, end);
        } else {
            ((long *)task->arguments)[0] = (long)value_at(&loop, first);
            ((long *)task->arguments)[1] = (long)value_at(&loop, end);
        }
        ant__omp_launch(me, task, flags & LOOP_DEFERRABLE, NULL);
    }
    if (!(flags & LOOP_NOGROUP))
        GOMP_taskgroup_end();
}

void GOMP_taskloop(ant_fn *function, void *data, copy_fn *copy, long size, long alignment,
                   unsigned flags, unsigned long amount, int priority, long start, long end,
                   long step) {
    taskloop(function, data, copy, size, alignment, flags, amount, priority,
             loop_of_long(start, end, step), false);
}

void GOMP_taskloop_ull(ant_fn *function, void *data, copy_fn *copy, long size, long alignment,
                       unsigned flags, unsigned long amount, int priority, iteration_t start,
                       iteration_t end, iteration_t step) {
    taskloop(function, data, copy, size, alignment, flags, amount, priority,
             loop_of_ull(flags & LOOP_UP, start, end, step), true);
}
