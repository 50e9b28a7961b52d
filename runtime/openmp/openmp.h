/* What the parts of runtime/openmp call in each other. The GOMP_ functions are GCC's ABI. */
#ifndef RUNTIME_OPENMP_OPENMP_H
#define RUNTIME_OPENMP_OPENMP_H

#include "runtime/openmp/state.h"

#define likely(condition) __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)
#define OUT_OF_LINE __attribute__((noinline))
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

/* hal_wake() leaves out the caller's hart, where other threads may be waiting too. */
static inline void wake(unsigned first_hart, unsigned harts) {
    ant__self()->scheduler.stirred = true;
    hal_wake(first_hart, harts);
}

/* Where a program may be polling, so that the thread that it waits for gets to run. */
static inline void let_others_run(void) {
    const struct hart *hart = ant__self();
    if (unlikely(hal_load(&hart->scheduler.load) > hal_load(&hart->worker.resting)))
        ant_thread_yield();
}

/* ---- settings.c ---- */

enum { MOST_LEVELS = 255, MOST_LISTED = 16, NO_LIMIT = __INT_MAX__ };

struct settings {
    bool cancellation, passive, display_affinity;
    enum { OFFLOAD_DEFAULT, OFFLOAD_MANDATORY, OFFLOAD_DISABLED } offload;
    unsigned thread_levels, binding_levels; /* the lengths of the two lists */
    unsigned most_priority, teams, teams_thread_limit;
    size_t stack_size; /* 0 leaves the choice to ant__omp_stack_size() */
    const char *affinity_format;
    struct controls controls;
    unsigned threads[MOST_LISTED], bindings[MOST_LISTED];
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

struct spare {
    struct stock *home;
    struct spare *next;
} __attribute__((aligned(ANT_HEAP_ALIGNMENT)));

/* Zeroed, and in that hart's scratch while there is plenty. */
void *ant__omp_allocate(unsigned hart, size_t size);
struct spare *ant__omp_restock(struct stock *stock, size_t size);
/* Anybody may give a block back. */
void ant__omp_give(void *block);
void ant__omp_empty_stock(struct stock *stock);

static inline void *take_spare(struct stock *stock) {
    struct spare *spare = stock->spares;
    stock->spares = spare->next;
    return spare + 1;
}

static inline void *take_block(struct stock *stock, size_t size) {
    if (unlikely(!stock->spares))
        stock->spares = ant__omp_restock(stock, size);
    return take_spare(stock);
}

static inline void give_own_block(struct stock *stock, void *block) {
    struct spare *spare = (struct spare *)block - 1;
    spare->next = stock->spares;
    stock->spares = spare;
}

/* ---- team.c, places.c and parallel.c ---- */

extern __thread struct seat *ant__omp_seat __attribute__((tls_model("local-exec")));
struct seat *ant__omp_first_seat(void) __attribute__((cold));

static inline struct seat *my_seat(void) {
    return likely(ant__omp_seat) ? ant__omp_seat : ant__omp_first_seat();
}

enum { ORDER_RUN = 1, ORDER_PARK, ORDER_QUIT };

/* Reshapes `team`, or makes one if that is NULL. A new initial team has level 0. */
struct team_of_seats *ant__omp_form(struct team_of_seats *team, struct seat *outer, unsigned size,
                                    omp_proc_bind_t binding, unsigned level);
void ant__omp_disband_inner(struct seat *seat);
void ant__omp_wake_team(const struct seat *me);
struct position ant__omp_position(const struct position *outer, omp_proc_bind_t binding,
                                  unsigned number, unsigned size);

/* A worker's part in a region; it returns with the next order. */
void ant__omp_take_part(struct seat *me);
/* Settles the next region's team, which the caller may fill in before it starts the region. */
struct team_of_seats *ant__omp_prepare(unsigned threads, unsigned flags);
void ant__omp_start(struct team_of_seats *team, ant_fn *function, void *data);
void ant__omp_run(struct team_of_seats *team, ant_fn *function, void *data);

/* ---- controls.c ---- */

struct controls *ant__omp_change_controls(void);
void ant__omp_free_controls(struct task *task);

/* ---- barrier.c ---- */

/* Waits for the seat's tasks, and runs any of the team's meanwhile. */
void ant__omp_finish_tasks(struct seat *me);
void GOMP_barrier(void);
bool GOMP_barrier_cancel(void);
bool ant__omp_task_is_cancelled(const struct seat *me, const struct task *task);

/* Returns true to the last of `count` to arrive, which has then acquired from all the others. */
static inline bool arrive(hal_word_t *arrived, unsigned count) {
    if (hal_fetch_add(arrived, 1) != count - 1)
        return false;
    hal_store(arrived, 0); /* nobody arrives again before the release that follows */
    return true;
}

/* ---- share.c and loop.c ---- */

struct share *ant__omp_new_share(struct seat *me);
void ant__omp_free_share(struct share *share);
/* The last of the team to do so frees it. */
void ant__omp_let_go(const struct seat *seat, struct share *share);
struct share *ant__omp_next_share(struct seat *me);
/* All seats get the same `size` zeroed bytes in their current share. This also serves GCC's
 * requests for task reductions and for *memory bytes; either may be NULL. */
void *ant__omp_share_memory(struct seat *me, size_t size, uintptr_t *reductions, void **memory);
/* After a cancellation, when some seats have skipped constructs. */
void ant__omp_align_shares(struct team_of_seats *team);

/* Returns `size` bytes of ant__omp_share_memory(). */
void *ant__omp_begin_loop(struct seat *me, const struct loop *loop, size_t size,
                          uintptr_t *reductions, void **memory);
void ant__omp_resolve_schedule(const struct seat *me, struct loop *loop);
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
struct task *ant__omp_create(struct seat *me, ant_fn *function, void *data, copy_fn *copy,
                             size_t size, size_t alignment, unsigned flags, int priority);
void ant__omp_launch(struct seat *me, struct task *task, bool deferrable, void **depend);
/* Runs a deferred task. */
void ant__omp_run_task(struct seat *me, struct task *task);

static inline hal_word_t queued(const struct task_queue *queue) {
    return hal_load(&queue->pushed) - hal_load(&queue->stolen);
}

void ant__omp_expect_tasks(struct seat *me);
/* `me` is NULL if the task may be no descendant of the caller's. */
void ant__omp_enqueue(struct seat *me, struct task *task);
/* These run the current task's descendants: one if there is any, or until *word is `value`. */
bool ant__omp_run_descendant(struct seat *me);
void ant__omp_work_until(struct seat *me, const hal_word_t *word, hal_word_t value,
                         const char *what);
void ant__omp_help(struct seat *me, struct wait *wait);
void ant__omp_stop_helping(struct seat *me);

/* A wait in which any of the team's tasks may be run. */
#define HELP_UNTIL(me, condition, what_for)                                                        \
    do {                                                                                           \
        struct wait wait_ = {.what = (what_for)};                                                  \
        while (!(condition))                                                                       \
            if (unlikely(hal_load(&(me)->group->has_tasks)))                                       \
                ant__omp_help(me, &wait_);                                                         \
            else                                                                                   \
                ant__pause(&wait_);                                                                \
        if (unlikely((me)->hungry))                                                                \
            ant__omp_stop_helping(me);                                                             \
    } while (0)

/* Returns whether the task is ready. If not, the end of its last predecessor queues it. */
bool ant__omp_depend(struct seat *me, struct task *task, void **depend);
void ant__omp_release_successors(struct seat *me, struct vertex *vertex);
void ant__omp_forget_dependences(struct task *task);
void GOMP_taskwait_depend(void **depend);
void GOMP_taskwait_depend_nowait(void **depend);

void GOMP_taskgroup_start(void);
void GOMP_taskgroup_end(void);
void GOMP_taskgroup_reduction_register(uintptr_t *reductions);
size_t ant__omp_reductions_size(const uintptr_t *reductions, unsigned threads);
/* Begins a worksharing construct's taskgroup, with its threads' copies in `memory`. */
void ant__omp_share_reductions(struct seat *me, uintptr_t *reductions, void *memory);

#endif
