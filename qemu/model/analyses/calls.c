/* Keeps a stack of calls for each thread, by watching jumps. A plugin cannot read registers, but a
 * change of threads loads tp from memory, and that value names the thread. */
#include "analyses.h"

enum { FIRST_ROOM = 32 };

struct known_context {
    struct key tp;
    struct context *context;
};

static struct table contexts = TABLE_OF(struct known_context);

static void forget_calls(struct context *context) {
    context->depth = context->lock.depth = 0;
    context->frames[0] = (struct frame){0};
}

struct context *calls_context(uint64_t tp) {
    struct known_context *known = table_get(&contexts, tp, 0);
    if (!known->context) {
        known->context = resized(NULL, sizeof *known->context);
        *known->context = (struct context){
            .frames = resized(NULL, FIRST_ROOM * sizeof(struct frame)), .room = FIRST_ROOM};
        forget_calls(known->context);
    }
    return known->context;
}

static void push(struct context *context, uint64_t return_to) {
    if (++context->depth == context->room) {
        context->room *= 2;
        context->frames = resized(context->frames, context->room * sizeof *context->frames);
    }
    struct frame *frame = &context->frames[context->depth];
    *frame = frame[-1];
    frame->return_to = return_to;
    frame->role = ROLE_NONE;
    frame->task = 0;
}

/* A return that matches no call is a new thread's start, or a longjmp(). */
static void pop(const struct watch *watch, uint64_t to) {
    struct context *context = watch->context;
    size_t depth = context->depth;
    while (depth && context->frames[depth].return_to != to)
        depth--;
    if (!depth)
        forget_calls(context);
    for (; depth && context->depth >= depth; context->depth--)
        timeline_task(watch, innermost(watch));
}

void calls_step(struct watch *watch, const struct site *next) {
    const struct site *last = watch->site;
    if (last->exit == CALLS)
        push(watch->context, last->segment->end);
    else if (last->exit == RETURNS)
        pop(watch, next->segment->start);

    struct frame *frame = innermost(watch);
    if (next->role)
        frame->role = next->role;
    if (next->origin == IN_PROGRAM) {
        if (!frame->for_program && !frame->task && last->exit != RETURNS) {
            frame->task = next->segment->start;
            frame->since = watch->now;
        }
        frame->line = next->segment->end - 1;
        frame->service = 0;
        frame->on_data = false;
    } else if (frame->line && !frame->service) {
        frame->service = next->segment->start;
        frame->on_data = next->role == ROLE_DATA;
    }
    if (next->origin != IN_LIBRARY)
        frame->for_program = next->origin == IN_PROGRAM;
}

/* On the timeline, one thread's tasks break off, and the other's go on. */
void calls_switch(struct watch *watch, uint64_t tp) {
    timeline_open_tasks(watch);
    watch->context->lock.contended = true;
    watch->context = calls_context(tp);
    for (size_t i = 0; request.trace && i <= watch->context->depth; i++)
        watch->context->frames[i].since = watch->now;
}
