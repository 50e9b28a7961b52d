/* A thread's life. One block holds its stack, then its TLS, and then its state. */
#include "runtime/core/options.h"
#include "runtime/debug/debug.h"
#include "runtime/memory/heap.h"
#include "runtime/tasks/tasks.h"
#include "runtime/threads/threads.h"

enum { SMALLEST_STACK = 512, ALIGNMENT = 16 };
enum { ENDED = 1, DETACHED = 2, JOINED = 4 }; /* a thread's fate */

/* A small overflow lands in here, and not in the heap's header, before the canary tells of it. */
enum { SLACK = 256 };

static void bury(struct ant_thread *thread) {
    ant_name(thread, NULL);
    ant_free(thread->block);
}

static void finish(void *thread) {
    ant_signal_set(&((struct ant_thread *)thread)->done);
}

/* Nobody can free a detached thread while it stands on its stack, and the next context may be in no
 * state to take the heap's lock. So the next thread to end on that hart does it. */
static void lay_out_corpse(void *thread) {
    ant__self()->scheduler.corpse = thread;
}

void ant_thread_exit(void *result) {
    struct scheduler *scheduler = &ant__self()->scheduler;
    struct ant_thread *self = ant_thread_self();
    if (!self)
        ant_panic("ant_thread_exit() outside a thread");
    ant__check_stack(&self->context);
    if (self->at_exit)
        self->at_exit();
    ant__libc_thread_ends();
    for (struct ant_thread *corpse; (corpse = scheduler->corpse);) {
        scheduler->corpse = NULL;
        bury(corpse); /* may wait, and meanwhile another may end */
    }

    self->value = result;
    if ((*self->link = self->sibling))
        self->sibling->link = self->link;
    hal_fetch_add(&scheduler->load, (hal_word_t)-1);
    bool detached = hal_fetch_or(&self->fate, ENDED) & DETACHED;
    ant__leave_for_good(detached ? lay_out_corpse : finish, self);
}

static void enter(void *thread) {
    struct ant_thread *self = thread;
    struct scheduler *scheduler = &self->context.hart->scheduler;
    hal_self = &self->context.hart->hal;
    ant__running = &self->context;
    ant__deque_forgo();
    self->link = &scheduler->threads;
    if ((self->sibling = scheduler->threads))
        self->sibling->link = &self->sibling;
    scheduler->threads = self;
    ant_thread_exit(self->function(self->value));
}

/* Returns it with the thread counted in, or NULL. */
static struct hart *claim_idle_hart(void) {
    hal_word_t *next_hart = &ant__chip.root->threads.next_hart;
    unsigned index = (unsigned)hal_load(next_hart);
    for (unsigned left = ant__chip.harts; left; left--) {
        struct hart *hart = ant__hart(index);
        index = index + 1 < ant__chip.harts ? index + 1 : 0;
        if (hal_load(&hart->worker.resting) && !hal_compare_swap(&hart->scheduler.load, 0, 1)) {
            hal_store(next_hart, index);
            return hart;
        }
    }
    return NULL;
}

static struct hart *claim_hart(int where) {
    if (where == ANT_ANY_HART)
        return hal_load(&ant__chip.root->threads.first) ? NULL : claim_idle_hart();
    struct hart *hart = where == ANT_THIS_HART ? ant__self() : ant__existing_hart((unsigned)where);
    hal_fetch_add(&hart->scheduler.load, 1);
    return hart;
}

static char *align_up(char *memory, size_t alignment) {
    return memory + (-(uintptr_t)memory & (alignment - 1));
}

static struct ant_thread *make(struct hart *hart, size_t stack_size) {
    size_t tls_align = hal_machine.tls_align > ALIGNMENT ? hal_machine.tls_align : ALIGNMENT;
    size_t size = SLACK + stack_size + 2 * tls_align + hal_machine.tls_size + sizeof(ant_thread_t);
    char *block = hart ? ant__alloc_sparingly(hart->cluster, size) : NULL;
    if (!block && !(block = ant_alloc(ANT_DRAM, size)))
        return NULL;

    char *tls = align_up(block + SLACK + stack_size, tls_align);
    __builtin_memset(tls, 0, hal_machine.tls_size);
    __builtin_memcpy(tls, hal_machine.tls_image, hal_machine.tls_data);
    struct ant_thread *thread = (void *)align_up(tls + hal_machine.tls_size, ALIGNMENT);
    *thread = (struct ant_thread){.context.hart = hart, .block = block};
    ant__set_stack(&thread->context, block + SLACK, stack_size);
    if (hal_context_make(&thread->context.hal, block + SLACK, stack_size, tls, enter, thread))
        return thread;
    ant_free(block);
    return NULL;
}

static void check_stack_size(size_t size) {
    if (size < SMALLEST_STACK)
        ant_panic("a stack needs at least %u bytes, not %zu", SMALLEST_STACK, size);
}

ant_thread_t *ant_thread_create(int where, ant_thread_fn *function, void *argument,
                                size_t stack_size) {
    stack_size = stack_size ? stack_size : ant__options.stack;
    check_stack_size(stack_size);
    struct hart *hart = claim_hart(where);
    struct ant_thread *thread =
        stack_size < SIZE_MAX / 4 ? make(hart, stack_size + hal_switch_room()) : NULL;
    if (thread) {
        thread->function = function;
        thread->value = argument;
        ant__thread_post(&thread->context);
    } else if (hart) {
        hal_fetch_add(&hart->scheduler.load, (hal_word_t)-1);
    }
    return thread;
}

/* Returns whether the thread has ended. */
static bool settle(ant_thread_t *thread, hal_word_t fate) {
    hal_word_t before = hal_fetch_or(&thread->fate, fate);
    if (before & (DETACHED | JOINED))
        ant_panic("the thread at %p is joined or detached already", (void *)thread);
    return before & ENDED;
}

/* A hart's own context serves teams and forks meanwhile, which the thread may be waiting for. */
static void *collect(ant_thread_t *thread) {
    if (ant__in_thread()) {
        ant__cell_watch(&thread->done.cell);
        ANT__WAIT_UNTIL(ant_signal_is_set(&thread->done), "the thread", thread);
    } else {
        ant__work_until(&thread->done, "the thread", thread);
    }
    void *result = thread->value;
    bury(thread);
    return result;
}

void *ant_thread_join(ant_thread_t *thread) {
    settle(thread, JOINED);
    return collect(thread);
}

void ant_thread_detach(ant_thread_t *thread) {
    if (settle(thread, DETACHED))
        collect(thread);
}

ant_thread_t *ant_thread_self(void) {
    return ant__in_thread() ? (ant_thread_t *)ant__running : NULL;
}

void ant_call_on_stack(void *stack, size_t size, ant_fn *function, void *argument) {
    struct ant__context *self = ant__running;
    uintptr_t *canary = self->canary;
    uintptr_t top = self->stack_top;
    check_stack_size(size);
    ant__set_stack(self, stack, size);
    hal_call_on_stack(stack, size, function, argument);
    ant__check_stack(self);
    self->canary = canary;
    self->stack_top = top;
}
