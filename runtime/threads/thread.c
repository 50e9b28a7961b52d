/* Creating, ending and joining threads. One block holds a thread's stack, then its TLS, and then
 * its state. */
#include "runtime/threads/thread.h"

#include "runtime/kernel/options.h"
#include "runtime/kernel/scheduler.h"
#include "runtime/memory/heap.h"
#include "runtime/tasks/tasks.h"

enum { SMALLEST_STACK = 512, ALIGNMENT = 16 };
enum { ENDED = 1, DETACHED = 2, JOINED = 4 }; /* a thread's join state */

enum {
    AMPLE = 1 << 29,
    PAGE = 4096,
    ZONE_PART = 8
}; /* the last is of a stack that the program brings */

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
    ant__check_guard_zone(&self->kernel);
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

/* 0 if PMP is not to guard it. Once DRAM is short, no more pages than the stack has. */
static size_t guard_for(size_t stack_size) {
    if (!HAL_BOARD_WIDE_GUARD || hal_has_device(hal_self))
        return 0;
    if (stack_size + 1 > HAL_BOARD_WIDE_GUARD || ant__heap_info(ant__dram_heap).available >= AMPLE)
        return HAL_BOARD_WIDE_GUARD;
    return (stack_size + PAGE - 1) & -PAGE;
}

static struct ant_thread *make(struct hart *hart, size_t stack_size) {
    size_t guard = guard_for(stack_size);
    size_t below = guard ? PAGE + guard : ANT__GUARD_ZONE;
    size_t tls_align = hal_machine.tls_align > ALIGNMENT ? hal_machine.tls_align : ALIGNMENT;
    size_t size =
        below + stack_size + GAP + 2 * tls_align + hal_machine.tls_size + sizeof(ant_thread_t);
    char *block =
        guard > stack_size + PAGE ? ant_alloc(ANT_DRAM, size) : ant__alloc_near(hart, size);
    if (!block)
        return NULL;

    char *stack = guard ? align_up(block, PAGE) + guard : block + below;
    char *tls = align_up(stack + stack_size + GAP, tls_align);
    __builtin_memset(tls, 0, hal_machine.tls_size);
    __builtin_memcpy(tls, hal_machine.tls_image, hal_machine.tls_data);
    struct ant_thread *thread = (void *)align_up(tls + hal_machine.tls_size, ALIGNMENT);
    *thread = (struct ant_thread){.kernel.hart = hart, .block = block};
    thread->kernel.guard = (struct hal_range){(uintptr_t)stack - guard, (uintptr_t)stack};
    ant__set_stack(&thread->kernel, stack, stack_size,
                   guard || hal_has_device(hal_self) ? 0 : below);
    if (hal_context_make(&thread->kernel.hal, stack, stack_size, tls, enter, thread))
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
static bool await_end(ant_thread_t *thread, uint64_t deadline) {
    if (!ant__in_thread())
        return ant__work_until_deadline(&thread->done, "the thread", thread, deadline);
    ant__future_watch(&thread->done.future);
    ANT__WAIT_UNTIL(ant_signal_is_set(&thread->done) || ant__is_past(deadline), "the thread",
                    thread, .future = &thread->done.future, .deadline = deadline);
    return ant__future_unwatch(&thread->done.future);
}

bool ant_thread_join_until(ant_thread_t *thread, void **result, uint64_t cycle) {
    set_join_state(thread, JOINED);
    if (!await_end(thread, ant__deadline(cycle))) {
        hal_fetch_and(&thread->join_state, ~(hal_word_t)JOINED);
        return false;
    }
    if (result)
        *result = thread->value;
    reap(thread);
    return true;
}

void *ant_thread_join(ant_thread_t *thread) {
    void *result = NULL;
    ant_thread_join_until(thread, &result, ANT_FOREVER);
    return result;
}

void ant_thread_detach(ant_thread_t *thread) {
    if (set_join_state(thread, DETACHED) && await_end(thread, 0))
        reap(thread);
}

ant_thread_t *ant_thread_self(void) {
    return ant__in_thread() ? (ant_thread_t *)ant__current : NULL;
}

void ant_call_on_stack(void *stack, size_t size, ant_fn *function, void *argument) {
    struct ant__thread *self = ant__current;
    uintptr_t *canary = self->canary;
    uintptr_t *outer_zone = self->zone;
    uintptr_t top = self->stack_top;
    size_t zone = size / ZONE_PART < ANT__GUARD_ZONE ? size / ZONE_PART : ANT__GUARD_ZONE;
    check_stack_size(size);
    ant__set_stack(self, (char *)stack + zone, size - zone, zone);
    hal_stack_limit = (uintptr_t)self->canary;
    hal_call_on_stack(stack, size, function, argument);
    ant__check_guard_zone(self);
    hal_stack_limit = (uintptr_t)canary;
    self->zone = outer_zone;
    self->canary = canary;
    self->stack_top = top;
}
