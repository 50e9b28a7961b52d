/* Creating, ending and joining threads. One block holds a thread's stack, then its TLS, and then
 * its state. */
#include "runtime/threads/thread.h"

#include "runtime/kernel/options.h"
#include "runtime/kernel/scheduler.h"
#include "runtime/memory/heap.h"
#include "runtime/tasks/tasks.h"

enum { SMALLEST_STACK = 512, ALIGNMENT = 16 };
enum { ENDED = 1, DETACHED = 2, JOINED = 4 }; /* a thread's join state */

/* A small overflow lands in here, and not in the heap's header, before the canary tells of it. */
enum { RED_ZONE = 256 };

/* Between the stack and the TLS. A stack's size is mostly a multiple of a cache's way, so the
 * canary and the TLS, which every wait reads, would otherwise fill one set between them. */
enum { GAP = 128 };

void (*ant__thread_exit_hook)(void);

static void reap(struct ant_thread *thread) {
    ant_name(thread, NULL);
    ant_free(thread->block);
}

static void set_done(void *thread) {
    ant_signal_set(&((struct ant_thread *)thread)->done);
}

/* A detached thread cannot free the stack that it runs on. The next thread to end on its hart does.
 */
static ANT_PER_HART struct ant_thread *zombie;

static void become_zombie(void *thread) {
    *ant__per_hart(zombie, ant__self()) = thread;
}

void ant_thread_exit(void *result) {
    struct ant_thread *self = ant_thread_self();
    if (!self)
        ant_panic("ant_thread_exit() outside a thread");
    ant__check_stack(&self->kernel);
    if (self->at_exit)
        self->at_exit();
    if (ant__thread_exit_hook)
        ant__thread_exit_hook();
    ant__tasks_thread_end();
    struct ant_thread **earlier = ant__per_hart(zombie, ant__self());
    if (*earlier)
        reap(*earlier);
    *earlier = NULL;

    self->value = result;
    bool detached = hal_fetch_or(&self->join_state, ENDED) & DETACHED;
    ant__thread_end(detached ? become_zombie : set_done, self);
}

static void enter(void *thread) {
    struct ant_thread *self = thread;
    ant__thread_begin(&self->kernel);
    ant__tasks_thread_begin();
    ant_thread_exit(self->function(self->value));
}

static char *align_up(char *memory, size_t alignment) {
    return memory + (-(uintptr_t)memory & (alignment - 1));
}

static struct ant_thread *make(struct hart *hart, size_t stack_size) {
    size_t tls_align = hal_machine.tls_align > ALIGNMENT ? hal_machine.tls_align : ALIGNMENT;
    size_t size =
        RED_ZONE + stack_size + GAP + 2 * tls_align + hal_machine.tls_size + sizeof(ant_thread_t);
    char *block = ant__alloc_near(hart, size);
    if (!block)
        return NULL;

    char *tls = align_up(block + RED_ZONE + stack_size + GAP, tls_align);
    __builtin_memset(tls, 0, hal_machine.tls_size);
    __builtin_memcpy(tls, hal_machine.tls_image, hal_machine.tls_data);
    struct ant_thread *thread = (void *)align_up(tls + hal_machine.tls_size, ALIGNMENT);
    *thread = (struct ant_thread){.kernel.hart = hart, .block = block};
    ant__set_stack(&thread->kernel, block + RED_ZONE, stack_size);
    if (hal_context_make(&thread->kernel.hal, block + RED_ZONE, stack_size, tls, enter, thread))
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
    struct hart *hart = ant__claim_hart(where);
    struct ant_thread *thread =
        stack_size < SIZE_MAX / 4 ? make(hart, stack_size + hal_switch_room()) : NULL;
    if (thread) {
        thread->function = function;
        thread->value = argument;
        ant__thread_post(&thread->kernel);
    } else if (hart) {
        ant__unclaim_hart(hart);
    }
    return thread;
}

/* Returns whether the thread has ended. */
static bool set_join_state(ant_thread_t *thread, hal_word_t state) {
    hal_word_t before = hal_fetch_or(&thread->join_state, state);
    if (before & (DETACHED | JOINED))
        ant_panic("the thread at %p is joined or detached already", (void *)thread);
    return before & ENDED;
}

/* A primary thread serves teams and forks meanwhile, which the thread may be waiting for. */
static void *await_and_reap(ant_thread_t *thread) {
    if (ant__in_thread()) {
        ant__future_watch(&thread->done.future);
        ANT__WAIT_UNTIL(ant_signal_is_set(&thread->done), "the thread", thread,
                        .future = &thread->done.future);
    } else {
        ant__work_until(&thread->done, "the thread", thread);
    }
    void *result = thread->value;
    reap(thread);
    return result;
}

void *ant_thread_join(ant_thread_t *thread) {
    set_join_state(thread, JOINED);
    return await_and_reap(thread);
}

void ant_thread_detach(ant_thread_t *thread) {
    if (set_join_state(thread, DETACHED))
        await_and_reap(thread);
}

ant_thread_t *ant_thread_self(void) {
    return ant__in_thread() ? (ant_thread_t *)ant__current : NULL;
}

void ant_call_on_stack(void *stack, size_t size, ant_fn *function, void *argument) {
    struct ant__thread *self = ant__current;
    uintptr_t *canary = self->canary;
    uintptr_t top = self->stack_top;
    check_stack_size(size);
    ant__set_stack(self, stack, size);
    hal_call_on_stack(stack, size, function, argument);
    ant__check_stack(self);
    self->canary = canary;
    self->stack_top = top;
}
