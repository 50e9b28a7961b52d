/* A task's life. It is deferred, for others to steal, unless its thread has enough queued; then it
 * is run at once, which takes no atomic and copies nothing. */
#include <string.h>

#include "runtime/openmp/openmp.h"

enum {
    ENOUGH_OLDER = 2,    /* queued by the current task's ancestors, and so probably larger */
    DEEPEST_CALL = 1024, /* a chain of tasks that never wait must not fill the stack */
    MANY_CHILDREN = 4096,
    ARGUMENTS_AT = (sizeof(struct task) + ANT_HEAP_ALIGNMENT - 1) & -ANT_HEAP_ALIGNMENT,
};

static inline bool has_enough_queued(const struct omp_thread *me, const struct task *parent) {
    hal_word_t stolen = hal_load(&me->deque.head);
    if ((intptr_t)(parent->mark - stolen) < ENOUGH_OLDER &&
        (intptr_t)(hal_load(&me->deque.tail) - stolen) < (intptr_t)me->max_queued)
        return false;
    /* Outside a region nothing may be deferred, for no barrier will come. */
    return likely(parent->depth < DEEPEST_CALL) || !me->max_queued;
}

static inline struct task *new_child(struct task *task, struct task *parent) {
    task->live = 1;
    task->children = task->thief = 0;
    task->parent = parent;
    task->taskgroup = parent->taskgroup;
    task->icvs = parent->icvs;
    task->own_icvs = NULL;
    task->dependences = NULL;
    task->depth = parent->depth + 1;
    task->final = parent->final;
    task->has_deferred = false;
    task->spill = NULL;
    return task;
}

/* The count that a task is part of, once it is deferred or has outlived its call. */
static hal_word_t *live_count_of(const struct task *task) {
    struct taskgroup *taskgroup = task->taskgroup;
    return taskgroup && taskgroup->owner == task->parent ? &taskgroup->live : &task->parent->live;
}

static void free_task(struct task *task) {
    if (task->own_icvs)
        ant__omp_free_icvs(task);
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
        hal_word_t *live = live_count_of(task);
        bool is_awaited = live != &parent->live || !parent->parent;
        const struct omp_thread *owner = parent->owner;
        bool wakes = is_awaited && owner != ant__omp_current;
        /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a parent has an owner */
        unsigned hart = wakes ? owner->position.hart : 0;
        free_task(task); /* first: the team may be gone after the last count */
        hal_word_t left = hal_fetch_add(live, (hal_word_t)-1) - 1;
        if (wakes && left == 1)
            wake_thread_on(owner, hart);
        if (is_awaited || left)
            return;
        task = parent;
    }
}

static inline void begin(struct omp_thread *me, struct task *task) {
    task->mark = hal_load(&me->deque.tail);
    task->owner = me;
    me->task = task;
}

void ant__omp_count(struct task *task) {
    if (task->counted)
        return;
    task->counted = true;
    task->discardable = false;
    task->vertex = NULL;
    task->holds = 0;
    hal_fetch_add(live_count_of(task), 1);
    hal_fetch_add(&task->parent->children, 1);
}

void ant__omp_count_queued(struct omp_thread *me) {
    struct task_deque *deque = &me->deque;
    hal_word_t index = hal_load(&deque->tail);
    if (index == me->task->mark)
        return;
    ant__spin_lock(&deque->lock);
    for (; index != me->task->mark && index != hal_load(&deque->head); index--)
        ant__omp_count((struct task *)hal_load(deque_slot(deque, index - 1)));
    ant__spin_unlock(&deque->lock);
}

static inline void execute(struct omp_thread *me, struct task *task) {
    struct task *outer = me->task;
    begin(me, task);
    if (!task->discardable || !ant__omp_task_is_cancelled(me, task))
        task->function(task->arguments);
    if (task->has_deferred)
        ant__omp_count_queued(me);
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
        hal_fetch_add(live_count_of(task), 1);
        retire(task);
    }
}

static void complete(struct omp_thread *me, struct task *task) {
    if (task->vertex)
        ant__omp_release_successors(me, task->vertex);
    if (hal_fetch_add(&task->parent->children, (hal_word_t)-1) == 1 && task->parent->owner != me)
        wake_thread(task->parent->owner);
    retire(task);
}

void ant__omp_run_task(struct omp_thread *me, struct task *task) {
    execute(me, task);
    if (!hal_load(&task->holds) || hal_fetch_add(&task->holds, (hal_word_t)-1) == 1)
        complete(me, task);
}

/* The end of the current task, which was run like a call. */
static OUT_OF_LINE void end_called_slowly(struct omp_thread *me, struct task *task) {
    ant__omp_count_queued(me);
    me->task = task->parent;
    end_included(task);
}

static inline void end_called(struct omp_thread *me, struct task *task) {
    if (unlikely(task->has_deferred || task->own_icvs)) {
        end_called_slowly(me, task);
    } else {
        me->task = task->parent;
        give_own_block(&me->large, task);
    }
}

/* Whatever the thread has queued since a task began descends from that task. */
static inline __attribute__((always_inline)) bool run_newest(struct omp_thread *me) {
    if (hal_load(&me->deque.tail) == me->task->mark)
        return false;
    struct task *task = deque_pop(&me->deque);
    if (unlikely(!task)) {
        me->task->mark = hal_load(&me->deque.tail); /* the rest were stolen */
        return false;
    }
    if (unlikely(me->is_idle))
        ant__omp_stop_helping(me);
    if (unlikely(task->counted)) {
        ant__omp_run_task(me, task);
    } else {
        begin(me, task);
        task->function(task->arguments);
        end_called(me, task);
    }
    return true;
}

bool ant__omp_run_newest(struct omp_thread *me) {
    return run_newest(me);
}

void omp_fulfill_event(omp_event_handle_t event) {
    struct task *task = (struct task *)event;
    if (hal_fetch_add(&task->holds, (hal_word_t)-1) == 1)
        complete(NULL, task);
}

/* A size is a multiple of its alignment. Volatile, or GCC calls memcpy(), which is slow on few
 * bytes. */
static inline void copy_arguments(void *to, const void *from, size_t size, size_t alignment) {
    typedef uintptr_t __attribute__((may_alias)) any_word;
    typedef uint32_t __attribute__((may_alias)) any_int;
    if (alignment >= sizeof(any_word))
        for (size_t i = 0; i < size; i += sizeof(any_word))
            *(volatile any_word *)((char *)to + i) = *(const any_word *)((const char *)from + i);
    else if (alignment == sizeof(any_int))
        for (size_t i = 0; i < size; i += sizeof(any_int))
            *(volatile any_int *)((char *)to + i) = *(const any_int *)((const char *)from + i);
    else
        for (size_t i = 0; i < size; i++)
            ((volatile char *)to)[i] = ((const char *)from)[i];
}

struct task *ant__omp_create(struct omp_thread *me, ant_fn *function, void *data, copy_fn *copy,
                             size_t size, size_t alignment, unsigned flags, int priority) {
    struct task *task = new_child(take_block(&me->large, LARGE_BLOCK), me->task);
    task->final |= (flags & TASK_FINAL) != 0;
    /* What a copy function has constructed, only the task's body destroys. */
    task->discardable = ant__omp_settings.cancellation && !copy;
    task->priority = priority > 0 ? (int)smaller(priority, ant__omp_settings.max_priority) : 0;
    task->function = function;
    task->team = me->team;
    task->vertex = NULL;
    task->holds = 0;
    task->counted = true; /* by ant__omp_launch(), if it defers the task */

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

void ant__omp_launch(struct omp_thread *me, struct task *task, bool deferrable, void **depend) {
    struct task *parent = task->parent;
    deferrable &= !parent->final;
    bool at_once =
        !deferrable || (!task->priority && has_enough_queued(me, parent)) || !me->max_queued;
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
    hal_fetch_add(live_count_of(task), 1);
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
    struct omp_thread *me = this_thread();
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
static OUT_OF_LINE void include(ant_fn *function, void *data, struct omp_thread *me) {
    begin(me, new_child(pop_block(&me->large), me->task));
    function(data);
    me = ant__omp_current;
    end_called(me, me->task);
}

static OUT_OF_LINE void defer(ant_fn *function, const void *data, struct omp_thread *me,
                              size_t size, size_t alignment) {
    struct task *task = new_child(pop_block(&me->large), me->task);
    task->parent->has_deferred = true;
    task->counted = false;
    task->function = function;
    task->arguments = (char *)task + ARGUMENTS_AT;
    copy_arguments(task->arguments, data, size, alignment);
    push_task(me, task);
}

void GOMP_task(ant_fn *function, void *data, copy_fn *copy, long size, long alignment,
               bool deferrable, unsigned flags, void **depend, int priority, void *event) {
    struct omp_thread *me = ant__omp_current;
    if (me && !copy && !(flags & (TASK_DEPEND | TASK_PRIORITY | TASK_DETACH)) &&
        !ant__omp_settings.cancellation && me->large.blocks) {
        if ((!(flags & TASK_FINAL) && (!deferrable || has_enough_queued(me, me->task))) ||
            me->task->final) {
            include(function, data, me);
            return;
        }
        if (!(flags & TASK_FINAL) && size <= LARGE_BLOCK - ARGUMENTS_AT &&
            alignment <= ANT_HEAP_ALIGNMENT) {
            defer(function, data, me, size, alignment);
            return;
        }
    }
    spawn(function, data, copy, size, alignment, deferrable, flags, depend, priority, event);
}

static OUT_OF_LINE void await_children(struct omp_thread *me) {
    while (likely(!hal_load(&me->team->common.length)) ? run_newest(me)
                                                       : ant__omp_run_own(me, me->task))
        continue;
    /* Acquire: what those that were stolen wrote. */
    if (hal_load_acquire(&me->task->children))
        ant__omp_work_until(me, &me->task->children, 0, "its child tasks");
    if (me->task->dependences)
        ant__omp_forget_dependences(me->task);
}

void GOMP_taskwait(void) {
    struct omp_thread *me = ant__omp_current;
    if (me && me->task->has_deferred)
        await_children(me);
}

void GOMP_taskyield(void) {
    if (!ant__omp_run_descendant(this_thread()))
        ant__yield_if_needed();
}

int omp_in_final(void) {
    return this_thread()->task->final;
}

int omp_in_explicit_task(void) {
    return this_thread()->task->parent != NULL;
}
