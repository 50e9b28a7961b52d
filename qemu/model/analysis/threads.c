/* Keeps each thread's call stack, by following jumps, and each hart's blocked threads. */
#include "analysis/analysis.h"

enum { FIRST_CAPACITY = 32 };

struct thread_entry {
    struct key tp;
    struct thread *thread;
};

/* Where a thread has called setjmp(). */
struct jump_target {
    struct key thread_and_address;
    size_t depth;
};

static struct table jump_targets = TABLE_OF(struct jump_target);
static struct table threads = TABLE_OF(struct thread_entry);

struct thread *thread_of(uint64_t tp) {
    struct thread_entry *entry = table_get(&threads, tp, 0);
    if (!entry->thread) {
        entry->thread = xrealloc(NULL, sizeof *entry->thread);
        *entry->thread =
            (struct thread){.tp = tp,
                            .frames = xrealloc(NULL, FIRST_CAPACITY * sizeof(struct frame)),
                            .capacity = FIRST_CAPACITY};
        entry->thread->frames[0] = (struct frame){0};
    }
    return entry->thread;
}

static void push(struct thread *thread, uint64_t return_to) {
    if (++thread->depth == thread->capacity) {
        thread->capacity *= 2;
        thread->frames = xrealloc(thread->frames, thread->capacity * sizeof *thread->frames);
    }
    struct frame *frame = innermost(thread);
    *frame = frame[-1];
    frame->return_to = return_to;
    frame->trapped = NULL;
    frame->task = frame->context = 0;
}

static void enter_setjmp(const struct thread *thread) {
    struct jump_target *target =
        table_get(&jump_targets, (uintptr_t)thread, innermost(thread)->return_to);
    target->depth = thread->depth;
}

/* A return that matches no call and no setjmp() is a new thread's start. It ends every call. */
static void pop(struct observer *observer, uint64_t to) {
    struct thread *thread = observer->thread;
    size_t depth = thread->depth;
    while (depth && thread->frames[depth].return_to != to)
        depth--;
    const struct jump_target *target =
        depth ? NULL : table_find(&jump_targets, (uintptr_t)thread, to);
    if (target && target->depth <= thread->depth)
        depth = target->depth;
    for (;; thread->depth--) {
        uint64_t task = innermost(thread)->task;
        if (task)
            event_emit(observer, (struct event){HAL_EVENT_TASK_END, .object = task});
        if (thread->depth == depth)
            break;
    }
    if (depth)
        thread->depth--;
    else
        thread->frames[0] = (struct frame){0};
    if (thread->in_region > depth) {
        thread->in_region = 0;
        region_on_return(observer->now);
    }
}

/* Returns how the thread has come to `next`. A trap counts as a call, and the jump that it came
 * after is followed only when the trap returns. A fault comes before its segment's jump. */
static enum flow follow_jump(struct observer *observer, const struct site *next) {
    struct thread *thread = observer->thread;
    const struct site *last = observer->site;
    uint64_t pc = next->segment->start;
    if (last->flow == FLOW_TRAP_RETURN && innermost(thread)->trapped) {
        last = thread->frames[thread->depth--].trapped;
        if (!next->starts_trap && pc >= last->segment->start && pc < last->segment->end)
            return FLOW_TRAP_RETURN;
    }
    observer->departed = last;
    if (next->starts_trap && !last->starts_trap) {
        push(thread, 0);
        innermost(thread)->trapped = last;
        return FLOW_CALL;
    }
    if (last->flow == FLOW_CALL)
        push(thread, last->segment->end);
    else if (last->flow == FLOW_RETURN)
        pop(observer, pc);
    return last->flow;
}

void threads_step(struct observer *observer, const struct site *next) {
    uint64_t pc = next->segment->start;
    enum flow flow = observer->flow = follow_jump(observer, next);

    if (next->starts_setjmp)
        enter_setjmp(observer->thread);
    if (next->starts_region && !observer->thread->in_region) {
        observer->thread->in_region = observer->thread->depth + 1;
        region_on_call(observer->now);
    }

    struct frame *frame = innermost(observer->thread);
    if (next->origin == IN_PROGRAM) {
        if (!frame->for_program && !frame->task && flow != FLOW_RETURN) {
            frame->task = pc;
            frame->since = observer->now;
            event_emit(observer, (struct event){HAL_EVENT_TASK_BEGIN, .object = pc});
        }
        frame->line = next->segment->end - 1;
        frame->callee = 0;
        frame->contends = frame->on_data = observer->thread->waits = false;
    } else if (frame->line && !frame->callee) {
        frame->callee = pc;
        frame->on_data = next->starts_data_function;
    }
    if (next->origin != IN_LIBRARY)
        frame->for_program = next->origin == IN_PROGRAM;
}

static void switch_to(struct observer *observer, struct thread *next) {
    struct thread *old = observer->thread;
    if ((old->is_blocked = old->waits && innermost(old)->line))
        LIST_INSERT_HEAD(&observer->blocked, old, blocked);
    if (next->is_blocked)
        LIST_REMOVE(next, blocked);
    next->is_blocked = false;
    next->resumed = observer->now;
    observer->thread = next;
}

void threads_event(struct observer *observer, const struct event *event) {
    if (event->kind == HAL_EVENT_WAIT)
        observer->thread->waits = true;
    else if (event->kind == HAL_EVENT_CONTEND)
        innermost(observer->thread)->contends = true;
    else if (event->kind == HAL_EVENT_TASK_END)
        observer->last_task = event->object;
    else if (event->kind == HAL_EVENT_EXIT)
        pop(observer, 0);
    else if (event->kind == HAL_EVENT_SWITCH)
        switch_to(observer, thread_of(event->value));
}

/* A hart may sleep in its idle loop while its threads are blocked. It is then waiting for them. */
const struct frame *threads_waiter(const struct observer *observer) {
    const struct thread *blocked = LIST_FIRST(&observer->blocked);
    return innermost(blocked && !innermost(observer->thread)->line ? blocked : observer->thread);
}
