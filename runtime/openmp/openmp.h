/* What the parts of runtime/openmp call in each other. The GOMP_ functions are GCC's ABI. */
#ifndef RUNTIME_OPENMP_OPENMP_H
#define RUNTIME_OPENMP_OPENMP_H

#include "runtime/openmp/deque.h"
#include "runtime/openmp/wait.h"
#include "runtime/sync/barrier.h"

#define ALIAS(name, original) __typeof__(original) name __attribute__((alias(#original)))

static inline iteration_t smaller(iteration_t a, iteration_t b) {
    return a < b ? a : b;
}

static inline iteration_t divide_up(iteration_t count, iteration_t part) {
    return count ? (count - 1) / part + 1 : 0;
}

static inline uintptr_t round_up(uintptr_t value, size_t alignment) {
    return (value + alignment - 1) & -(uintptr_t)alignment;
}

/* ---- settings.c ---- */

enum { MAX_LEVELS = 255, MAX_LISTED = 16, NO_LIMIT = __INT_MAX__ };

struct settings {
    bool cancellation, passive, display_affinity;
    enum { OFFLOAD_DEFAULT, OFFLOAD_MANDATORY, OFFLOAD_DISABLED } offload;
    unsigned thread_levels, binding_levels; /* the lengths of the two lists */
    unsigned max_priority, teams, teams_thread_limit;
    size_t stack_size; /* 0 leaves the choice to ant__omp_stack_size() */
    const char *affinity_format;
    struct icvs icvs;
    unsigned threads[MAX_LISTED], bindings[MAX_LISTED];
};
extern struct settings ant__omp_settings;
extern const char *const ant__omp_schedules[], *const ant__omp_bindings[];
extern const char *const ant__omp_allocators[], *const ant__omp_offloads[];

/* Only the first call does anything. */
void ant__omp_read_settings(void);
size_t ant__omp_stack_size(void);
void ant__omp_display_settings(void);

static inline omp_proc_bind_t binding_at(unsigned level) {
    unsigned last = ant__omp_settings.binding_levels - 1;
    return ant__omp_settings.bindings[level < last ? level : last];
}

/* ---- memory.c. None of these returns NULL. ---- */

enum { LARGE_BLOCK = sizeof(struct task) + 128, SMALL_BLOCK = 6 * sizeof(void *) };

struct free_block {
    struct free_list *home;
    struct free_block *next;
} __attribute__((aligned(ANT_HEAP_ALIGNMENT)));

/* Zeroed, and in that hart's scratch while there is plenty. */
void *ant__omp_allocate(unsigned hart, size_t size);
struct free_block *ant__omp_refill(struct free_list *list, size_t size);
/* Anybody may give a block back. */
void ant__omp_give(void *block);
void ant__omp_empty_free_list(struct free_list *list);

static inline void *pop_block(struct free_list *list) {
    struct free_block *header = list->blocks;
    list->blocks = header->next;
    return header + 1;
}

static inline void *take_block(struct free_list *list, size_t size) {
    if (unlikely(!list->blocks))
        list->blocks = ant__omp_refill(list, size);
    return pop_block(list);
}

static inline void give_own_block(struct free_list *list, void *block) {
    struct free_block *header = (struct free_block *)block - 1;
    header->next = list->blocks;
    list->blocks = header;
}

/* ---- team.c, places.c and parallel.c ---- */

extern __thread struct omp_thread *ant__omp_current __attribute__((tls_model("local-exec")));
struct omp_thread *ant__omp_initial_thread(void) __attribute__((cold));

static inline struct omp_thread *this_thread(void) {
    return likely(ant__omp_current) ? ant__omp_current : ant__omp_initial_thread();
}

enum { COMMAND_RUN = 1, COMMAND_PARK, COMMAND_QUIT };

/* Reshapes `team`, or makes one if that is NULL. A new initial team has level 0. */
struct omp_team *ant__omp_make_team(struct omp_team *team, struct omp_thread *outer, unsigned size,
                                    omp_proc_bind_t binding, unsigned level);
void ant__omp_free_inner_teams(struct omp_thread *thread);
void ant__omp_wake_team(const struct omp_thread *me);
struct position ant__omp_position(const struct position *outer, omp_proc_bind_t binding,
                                  unsigned number, unsigned size);

/* A worker's part in a region; it returns with the next command. */
void ant__omp_take_part(struct omp_thread *me);
/* Settles the next region's team, which the caller may fill in before it starts the region. */
struct omp_team *ant__omp_prepare(unsigned threads, unsigned flags);
void ant__omp_start(struct omp_team *team, ant_fn *function, void *data);
void ant__omp_run(struct omp_team *team, ant_fn *function, void *data);

/* ---- icvs.c ---- */

struct icvs *ant__omp_change_icvs(void);
void ant__omp_free_icvs(struct task *task);

/* ---- barrier.c ---- */

/* Waits for the thread's tasks, and runs any of the team's meanwhile. */
void ant__omp_finish_tasks(struct omp_thread *me);
void GOMP_barrier(void);
bool GOMP_barrier_cancel(void);
bool ant__omp_task_is_cancelled(const struct omp_thread *me, const struct task *task);

/* ---- share.c and loop.c ---- */

struct share *ant__omp_new_share(struct omp_thread *me);
void ant__omp_free_share(struct share *share);
/* The last of the team to do so frees it. */
void ant__omp_leave_share(const struct omp_thread *thread, struct share *share);
struct share *ant__omp_next_share(struct omp_thread *me);
/* All threads get the same `size` zeroed bytes in their current share. This also serves GCC's
 * requests for task reductions and for *memory bytes; either may be NULL. */
void *ant__omp_share_memory(struct omp_thread *me, size_t size, uintptr_t *reductions,
                            void **memory);
/* After a cancellation, when some threads have skipped constructs. */
void ant__omp_align_shares(struct omp_team *team);

/* Returns `size` bytes of ant__omp_share_memory(). */
void *ant__omp_begin_loop(struct omp_thread *me, const struct loop *loop, size_t size,
                          uintptr_t *reductions, void **memory);
void ant__omp_resolve_schedule(const struct omp_thread *me, struct loop *loop);
bool ant__omp_next_long(long *start, long *end);
bool ant__omp_next_ull(iteration_t *start, iteration_t *end);

static inline struct loop loop_of_ull(bool up, iteration_t start, iteration_t end,
                                      iteration_t step) {
    bool empty = up ? start >= end : start <= end;
    iteration_t count = empty ? 0 : divide_up(up ? end - start : start - end, up ? step : -step);
    return (struct loop){.start = start, .end = end, .step = step, .count = count};
}

static inline struct loop loop_of_long(long start, long end, long step) {
    iteration_t sign = 1ULL << 63; /* flipping it keeps the order of signed numbers */
    struct loop loop = loop_of_ull(step > 0, start ^ sign, end ^ sign, step);
    loop.start = start;
    loop.end = end;
    return loop;
}

/* The value of the loop's variable; the last bound is the program's own, which cannot overflow. */
static inline iteration_t value_at(const struct loop *loop, iteration_t index) {
    return index == loop->count ? loop->end : loop->start + index * loop->step;
}

/* From the `schedule` argument of GOMP_loop_start() and its kin, where 4 too means `runtime`. */
static inline omp_sched_t schedule_of(long argument) {
    return argument & 3;
}

/* ---- task.c, queue.c, depend.c and taskgroup.c ---- */

enum { TASK_FINAL = 1 << 1, TASK_DEPEND = 1 << 3, TASK_PRIORITY = 1 << 4, TASK_DETACH = 1 << 13 };

typedef void copy_fn(void *to, void *from);

void GOMP_task(ant_fn *function, void *data, copy_fn *copy, long size, long alignment,
               bool deferrable, unsigned flags, void **depend, int priority, void *event);
struct task *ant__omp_create(struct omp_thread *me, ant_fn *function, void *data, copy_fn *copy,
                             size_t size, size_t alignment, unsigned flags, int priority);
void ant__omp_launch(struct omp_thread *me, struct task *task, bool deferrable, void **depend);
/* Runs a counted task. */
void ant__omp_run_task(struct omp_thread *me, struct task *task);
/* Runs the newest of the current task's descendants that its thread has queued, if there is one. */
bool ant__omp_run_newest(struct omp_thread *me);
/* Under the lock of the deque that the task is in, or before it is in any. */
void ant__omp_count(struct task *task);
/* Counts all that the current task has queued. */
void ant__omp_count_queued(struct omp_thread *me);

void ant__omp_expect_tasks(struct omp_thread *me);
void ant__omp_tell_thieves(struct omp_thread *me);

static inline void push_task(struct omp_thread *me, struct task *task) {
    deque_push(&me->deque, task);
    if (unlikely(hal_load(&me->wanted)))
        ant__omp_tell_thieves(me);
}

/* Queues a counted task. `me` is NULL if it may be no descendant of the caller's. */
void ant__omp_enqueue(struct omp_thread *me, struct task *task);
/* Runs one task from the team's queue or the caller's deque. `ancestor` is the current task, or
 * NULL at a barrier. */
bool ant__omp_run_own(struct omp_thread *me, const struct task *ancestor);
/* These run the current task's descendants: one if there is any, or until *word is `value`. */
bool ant__omp_run_descendant(struct omp_thread *me);
void ant__omp_work_until(struct omp_thread *me, const hal_word_t *word, hal_word_t value,
                         const char *what);
/* Runs any of the team's tasks. Returns false if the caller may sleep. */
bool ant__omp_help(struct omp_thread *me);
void ant__omp_stop_helping(struct omp_thread *me);

/* A wait in which any of the team's tasks may be run. */
#define HELP_UNTIL(me, condition, what)                                                            \
    do {                                                                                           \
        WORK_UNTIL(me, condition,                                                                  \
                   unlikely(hal_load(&(me)->group->has_tasks)) && ant__omp_help(me), what);        \
        if (unlikely((me)->is_idle))                                                               \
            ant__omp_stop_helping(me);                                                             \
    } while (0)

/* Returns whether the task is ready. If not, the end of its last predecessor queues it. */
bool ant__omp_depend(struct omp_thread *me, struct task *task, void **depend);
void ant__omp_release_successors(struct omp_thread *me, struct vertex *vertex);
void ant__omp_forget_dependences(struct task *task);
void GOMP_taskwait_depend(void **depend);
void GOMP_taskwait_depend_nowait(void **depend);

void GOMP_taskgroup_start(void);
void GOMP_taskgroup_end(void);
void GOMP_taskgroup_reduction_register(uintptr_t *reductions);
size_t ant__omp_reductions_size(const uintptr_t *reductions, unsigned threads);
/* Begins a worksharing construct's taskgroup, with its threads' copies in `memory`. */
void ant__omp_share_reductions(struct omp_thread *me, uintptr_t *reductions, void *memory);

#endif
