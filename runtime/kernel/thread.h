/* What the kernel knows of a thread.
 *
 * Every hart has a primary thread, which runs `main`, teams, forks and stolen spawns. The others
 * come from ant_thread_create(). Once started, a thread stays on its hart unless it moves itself.
 */
#ifndef RUNTIME_KERNEL_THREAD_H
#define RUNTIME_KERNEL_THREAD_H

#include <antler.h>

/* A thread's entry in a wait queue. */
struct ant__waiter {
    hal_word_t next;
    const void *key; /* by which a waker can pick it out: the thread, unless its wait has another */
    hal_word_t future;  /* a waker sets it */
    hal_word_t timeout; /* whether it may yet leave by itself: see wait_queue.c */
};

struct ant__thread {
    struct hal_context hal;
    struct ant__thread *next; /* in its hart's ring, or in the global queue */
    struct hart *hart;
    uintptr_t *canary, stack_top; /* the canary is the stack's lowest word, and holds its address */

    uintptr_t *zone;        /* more such words, from here up to the canary */
    struct hal_range guard; /* below those, if PMP forbids any */

    /* What it last waited for, for the report of a deadlock. */
    const char *wait_name;
    const void *wait_object;
    const hal_word_t *wait_owner; /* while it waits for a lock */

    struct ant__wait_queue *queue; /* that `waiter` was put on, or NULL: see ant__wait() */
    struct ant__waiter waiter;

    /* The scheduler's. */
    hal_word_t wake_state;
    hal_word_t is_sliced; /* it may be pre-empted */
    struct ant__thread *next_woken, *next_timer;
    uint64_t deadline;                   /* while it is among its hart's timers; else 0 */
    struct ant__thread *sibling, **link; /* among its hart's threads */
};

/* ---- stack.c. An overflow is found by the chip device or by PMP, or else by a guard zone ---- */

/* No frame of up to this size can step over a zone, since it saves its return address. */
enum { ANT__GUARD_ZONE = 256 };

/* `zone` bytes below the stack are its guard zone. */
void ant__set_stack(struct ant__thread *thread, void *stack, size_t size, size_t zone);

/* Looks at all of the zone, and so is only for the end of a thread or of the run. */
bool ant__has_damaged_zone(const struct ant__thread *thread);

static inline bool ant__has_overflowed(const struct ant__thread *thread) {
    return *thread->canary != (uintptr_t)thread->canary;
}

_Noreturn void ant__overflow(void) __attribute__((cold));

static inline void ant__check_guard_zone(const struct ant__thread *thread) {
    if (ant__has_damaged_zone(thread))
        ant__overflow();
}

static inline void ant__check_stack(const struct ant__thread *thread) {
    if (__builtin_expect(ant__has_overflowed(thread), 0))
        ant__overflow();
}

#endif
