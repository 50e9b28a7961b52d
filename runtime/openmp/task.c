/* A task's life. It is deferred, for others to steal, unless its seat has enough on offer; then it
 * is run at once, which takes no atomic and copies nothing. */
#include <string.h>

#include "runtime/openmp/openmp.h"

enum {
    ENOUGH_OLDER = 2,    /* queued by the current task's ancestors, and so probably larger */
    DEEPEST_CALL = 1024, /* a chain of tasks that never wait must not fill the stack */
    MANY_CHILDREN = 4096,
};

static inline bool has_enough_queued(const struct seat *me, const struct task *parent) {
    hal_word_t stolen = hal_load(&me->queue.stolen);
    if ((intptr_t)(parent->mark - stolen) < ENOUGH_OLDER &&
        hal_load(&me->queue.pushed) - stolen < me->most_queued)
        return false;
    /* Outside a region nothing may be deferred, for no barrier will come. */
    return likely(parent->depth < DEEPEST_CALL) || !me->most_queued;
}

static inline struct task *new_child(struct task *task, struct task *parent) {
    task->live = 1;
    task->children = task->thief = 0;
    task->parent = parent;
    task->taskgroup = parent->taskgroup;
    task->controls = parent->controls;
    task->own_controls = NULL;
    task->dependences = NULL;
    task->depth = parent->depth + 1;
    task->final = parent->final;
    task->has_deferred = false;
    task->spill = NULL;
    return task;
}

/* The count that a task is part of, once it is deferred or has outlived its call. */
static hal_word_t *keeper_of(const struct task *task) {
    struct taskgroup *taskgroup = task->taskgroup;
    return taskgroup && taskgroup->owner == task->parent ? &taskgroup->live : &task->parent->live;
}

static void free_task(struct task *task) {
    if (task->own_controls)
        ant__omp_free_controls(task);
    if (task->spill)
        ant_free(task->spill);
    ant__omp_give(task);
}

/* Gives up the task's own count, and frees it and each ancestor that only it has kept. */
static void retire(struct task *task) {
    if (hal_load_acquire(&task->live) != 1 && hal_fetch_add(&task->live, (hal_word_t)-1) != 1)
        return;
    for (;;) {
        struct task *parent = task->parent;
        hal_word_t *keeper = keeper_of(task);
        bool is_awaited = keeper != &parent->live || !parent->parent;
        unsigned hart = parent->hart;
        free_task(task); /* first: the team may be gone after the last count */
        hal_word_t left = hal_fetch_add(keeper, (hal_word_t)-1) - 1;
        if (is_awaited && left == 1)
            wake(hart, 1);
        if (is_awaited || left)
            return;
        task = parent;
    }
}

static inline void begin(struct seat *me, struct task *task) {
    task->mark = hal_load(&me->queue.pushed);
    task->hart = me->position.hart;
    me->task = task;
}

static inline void execute(struct seat *me, struct task *task) {
    struct task *outer = me->task;
    begin(me, task);
    if (!task->discardable || !ant__omp_task_is_cancelled(me, task))
        task->function(task->arguments);
    me->task = outer;
    if (task->dependences)
        ant__omp_forget_dependences(task);
}

/* For a task that was not counted, since its parent stood still meanwhile. */
static OUT_OF_LINE void end_included(struct task *task) {
    ant__omp_forget_dependences(task);
    /* Acquire: its children are done with it. */
    if (!task->has_deferred || hal_load_acquire(&task->live) == 1) {
        free_task(task);
    } else {
        task->parent->has_deferred = true;
        hal_fetch_add(keeper_of(task), 1);
        retire(task);
    }
}

static void complete(struct seat *me, struct task *task) {
    if (task->vertex)
        ant__omp_release_successors(me, task->vertex);
    if (hal_fetch_add(&task->parent->children, (hal_word_t)-1) == 1)
        wake(task->parent->hart, 1);
    retire(task);
}

void ant__omp_run_task(struct seat *me, struct task *task) {
    execute(me, task);
    if (!hal_load(&task->holds) || hal_fetch_add(&task->holds, (hal_word_t)-1) == 1)
        complete(me, task);
}

void omp_fulfill_event(omp_event_handle_t event) {
    struct task *task = (struct task *)event;
    if (hal_fetch_add(&task->holds, (hal_word_t)-1) == 1)
        complete(NULL, task);
}

static inline void copy_arguments(void *to, const void *from, size_t size, size_t alignment) {
    typedef uintptr_t __attribute__((may_alias)) any_word;
    if (alignment < sizeof(any_word) || size % sizeof(any_word))
        memcpy(to, from, size);
    else
        for (size_t i = 0; i < size / sizeof(any_word); i++)
            ((any_word *)to)[i] = ((const any_word *)from)[i];
}

struct task *ant__omp_create(struct seat *me, ant_fn *function, void *data, copy_fn *copy,
                             size_t size, size_t alignment, unsigned flags, int priority) {
    struct task *task = new_child(take_block(&me->large, LARGE_BLOCK), me->task);
    task->final |= (flags & TASK_FINAL) != 0;
    /* What a copy function has constructed, only the task's body destroys. */
    task->discardable = ant__omp_settings.cancellation && !copy;
    task->priority = priority > 0 ? (int)smaller(priority, ant__omp_settings.most_priority) : 0;
    task->function = function;
    task->team = me->team;
    task->vertex = NULL;
    task->holds = 0;

    uintptr_t arguments = round_up((uintptr_t)(task + 1), alignment);
    if (arguments + size > (uintptr_t)task + LARGE_BLOCK) {
        task->spill = ant__omp_allocate(ant_hart(), size + alignment);
        arguments = round_up((uintptr_t)task->spill, alignment);
    }
    task->arguments = (void *)arguments;
    if (copy)
        copy(task->arguments, data);
    else if (size)
        copy_arguments(task->arguments, data, size, alignment);
    return task;
}

void ant__omp_launch(struct seat *me, struct task *task, bool deferrable, void **depend) {
    struct task *parent = task->parent;
    deferrable &= !parent->final;
    bool at_once =
        !deferrable || (!task->priority && has_enough_queued(me, parent)) || !me->most_queued;
    if (!deferrable && depend)
        GOMP_taskwait_depend(depend);
    if (at_once && !task->holds && !(deferrable && depend && parent->dependences)) {
        execute(me, task);
        end_included(task);
        return;
    }

    if (unlikely(!hal_load(&me->group->has_tasks)))
        ant__omp_expect_tasks(me);
    parent->has_deferred = true;
    hal_fetch_add(keeper_of(task), 1);
    hal_word_t siblings = hal_fetch_add(&parent->children, 1);
    if (depend && !ant__omp_depend(me, task, depend)) {
        if (siblings > MANY_CHILDREN)
            ant__omp_run_descendant(me);
    } else if (at_once) {
        ant__omp_run_task(me, task);
    } else {
        ant__omp_enqueue(me, task);
    }
}

static OUT_OF_LINE void spawn(ant_fn *function, void *data, copy_fn *copy, long size,
                              long alignment, bool deferrable, unsigned flags, void **depend,
                              int priority, void *event) {
    struct seat *me = my_seat();
    struct task *task = ant__omp_create(me, function, data, copy, size, alignment, flags,
                                        flags & TASK_PRIORITY ? priority : 0);
    if (flags & TASK_DETACH) {
        task->holds = 2;
        *(omp_event_handle_t *)event = (uintptr_t)task;
        if (size) /* GCC puts the task's own copy of the handle first */
            *(omp_event_handle_t *)task->arguments = (uintptr_t)task;
    }
    ant__omp_launch(me, task, deferrable, flags & TASK_DEPEND ? depend : NULL);
}

/* It keeps nothing in a register across the call, and so has none to save. */
static OUT_OF_LINE void include(ant_fn *function, void *data, struct seat *me) {
    begin(me, new_child(take_spare(&me->large), me->task));
    function(data);
    me = ant__omp_seat;
    struct task *task = me->task;
    me->task = task->parent;
    if (unlikely(task->has_deferred || task->own_controls))
        end_included(task);
    else
        give_own_block(&me->large, task);
}

void GOMP_task(ant_fn *function, void *data, copy_fn *copy, long size, long alignment,
               bool deferrable, unsigned flags, void **depend, int priority, void *event) {
    struct seat *me = ant__omp_seat;
    if (me && !copy && !(flags & (TASK_DEPEND | TASK_PRIORITY | TASK_DETACH)) &&
        !ant__omp_settings.cancellation && me->large.spares &&
        ((!(flags & TASK_FINAL) && (!deferrable || has_enough_queued(me, me->task))) ||
         me->task->final))
        include(function, data, me);
    else
        spawn(function, data, copy, size, alignment, deferrable, flags, depend, priority, event);
}

static OUT_OF_LINE void await_children(struct seat *me) {
    ant__omp_work_until(me, &me->task->children, 0, "its child tasks");
    ant__omp_forget_dependences(me->task);
}

void GOMP_taskwait(void) {
    struct seat *me = ant__omp_seat;
    if (me && me->task->has_deferred)
        await_children(me);
}

void GOMP_taskyield(void) {
    if (!ant__omp_run_descendant(my_seat()))
        let_others_run();
}

int omp_in_final(void) {
    return my_seat()->task->final;
}

int omp_in_explicit_task(void) {
    return my_seat()->task->parent != NULL;
}
