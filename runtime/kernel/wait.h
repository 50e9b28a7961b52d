/* Waiting and waking. Whatever blocks in Antler does so through ant__wait().
 *
 * A thread that waits keeps its hart for as long as no other there can run. It polls briefly, and
 * then sleeps until hal_wake(). Otherwise it blocks: the scheduler runs other threads, and this one
 * runs again only when a waker names it or its deadline comes. There are three ways to be named:
 *
 *   a future       one word, which hands one value to one waiter
 *   a wait queue   that every waiter joins, to be served in order: locks, conditions and semaphores
 *   a wait queue   that the waiter joins only if it has to block: barriers, teams and idle workers.
 *                  Their waiters are on a known range of harts, which one hal_wake() reaches. */
#ifndef RUNTIME_KERNEL_WAIT_H
#define RUNTIME_KERNEL_WAIT_H

#include "runtime/kernel/spinlock.h"

struct wait {
    const char *name; /* as a deadlock's report will put it */
    const void *object;

    /* What may end it. Any may be 0. */
    union {
        hal_word_t *future;         /* that the caller has passed to ant__future_watch() */
        hal_word_t *const *futures; /* or `future_count` of those */
    };
    struct ant__wait_queue *queue; /* to join before blocking */
    const void *key;               /* on that queue, if not the thread */
    uint64_t deadline;

    unsigned polls; /* since the waiter last did any work */
    bool for_data;  /* it counts as communication */
    bool may_be_queued;
    uint8_t future_count;
    uint8_t interrupts; /* for ant__wait_queue_block() to restore */
};

typedef void ant__block_fn(const struct wait *wait);

_Noreturn void ant__deadlock(void) __attribute__((cold));
void ant__wait_slowly(struct wait *wait);
void ant__wait_join_queue(struct ant__wait_queue *queue, const void *key);
void ant__wait_leave_queue(void);
/* Sleeps without giving up the hart. The deadline may be 0. */
void ant__wait_asleep(bool for_data, uint64_t deadline);

/* An interrupt sets need_resched, which brings a handler that would wait to where this is. */
static inline void ant__refuse_in_handler(const struct hart *self) {
    if (ant__in_handler(self))
        ant_panic("an interrupt's handler must not wait");
}

static inline void ant__sleep(bool for_data) {
    if (!hal_sleep(for_data))
        ant__deadlock();
}

/* Checks the caller's stack, and records what it waits for. A frame with large arrays steps over
 * the canary, but is mostly still there at a wait. */
ANT__INLINE void ant__wait_begin(const char *name, const void *object) {
    struct ant__thread *thread = ant__current;
    if (unlikely(hal_stack_is_below(thread->canary) || ant__has_overflowed(thread)))
        ant__overflow();
    thread->wait_name = name;
    hal_event_store(HAL_EVENT_WAIT, thread, &thread->wait_object, object);
}

/* The commonest case of ant__wait() alone, which calls no function: the hart has the chip device,
 * and nothing else to run. Otherwise it returns false. */
static inline bool ant__try_sleep(const char *name) {
    struct hart *self = ant__self();
    if (unlikely(!hal_has_device(&self->hal) || hal_load(&self->need_resched)))
        return false;
    ant__wait_begin(name, NULL);
    if (!hal_device_sleep(&self->hal, false))
        ant__deadlock();
    return true;
}

/* One step of a wait, which may return for no reason:
 *
 *     struct wait wait = {"a barrier", .queue = &queue};
 *     while (!condition)
 *         ant__wait(&wait);
 *     ant__wait_end(&wait);
 *
 * A step that joins the queue returns at once, so the condition is tested again before the thread
 * blocks. The loop may do other work between steps, and that work may wait too. */
ANT__INLINE void ant__wait(struct wait *wait) {
    struct hart *self = ant__self();
    ANT__ASSERT(!self->spinlocks_held);
    if (unlikely(wait->deadline || hal_load(&self->need_resched))) {
        ant__wait_slowly(wait);
    } else if (wait->polls < self->hal.spins) {
        wait->polls++;
    } else {
        ant__wait_begin(wait->name, wait->object);
        ant__sleep(wait->for_data);
    }
}

ANT__INLINE void ant__wait_end(const struct wait *wait) {
    if (unlikely(wait->may_be_queued))
        ant__wait_leave_queue();
}

/* The arguments after the condition initialise a struct wait. */
#define ANT__WAIT_UNTIL(condition, ...)                                                            \
    do {                                                                                           \
        if (condition)                                                                             \
            break;                                                                                 \
        struct wait wait_ = {.name = __VA_ARGS__};                                                 \
        do                                                                                         \
            ant__wait(&wait_);                                                                     \
        while (!(condition));                                                                      \
        ant__wait_end(&wait_);                                                                     \
    } while (0)

/* A cycle as a wait's deadline, where 0 stands for none. */
static inline uint64_t ant__deadline(uint64_t cycle) {
    return cycle >= HAL_NEVER / 2 ? 0 : cycle + !cycle;
}

static inline bool ant__is_past(uint64_t deadline) {
    return deadline && hal_cycles() >= deadline;
}

/* ---- Futures ----
 *
 * A future holds 0, then perhaps its waiter's name, and at last a value, which is even and not 0.
 * The name is the waiter's hart until the waiter blocks, and then the thread itself. So a waker in
 * another cluster needs one trip to set the value and to learn whom to wake. */
enum { ANT__FUTURE_SET = 2, ANT__NAMES_HART = 1, ANT__NAMES_THREAD = 3 };

/* In scheduler.c. The thread is blocked, or about to be. */
void ant__wake_thread(struct ant__thread *thread);

static inline bool ant__is_value(hal_word_t content) {
    return content && !(content & 1);
}

static inline hal_word_t ant__name_of_hart(void) {
    return (hal_word_t)ant_hart() << 2 | ANT__NAMES_HART;
}

/* For whoever has swapped a value in, and got `waiter` back. */
ANT__INLINE void ant__future_wake(hal_word_t waiter) {
    if (likely((waiter & 3) == ANT__NAMES_HART))
        hal_wake(waiter >> 2, 1);
    else if (unlikely(waiter & 1))
        ant__wake_thread((struct ant__thread *)(waiter - ANT__NAMES_THREAD));
}

/* Releases the caller's earlier stores. The future may be gone as soon as the swap is done. */
ANT__INLINE void ant__future_set(hal_word_t *future, hal_word_t value) {
    ant__future_wake(hal_event_atomic(HAL_EVENT_WAKE, future, hal_swap, future, value));
}

/* Makes the caller its waiter, unless it has one or a value. Returns the old content. */
static inline hal_word_t ant__future_watch(hal_word_t *future) {
    return hal_compare_swap(future, 0, ant__name_of_hart());
}

/* The reverse, for a waiter that gives up. Returns whether the value has come. */
static inline bool ant__future_unwatch(hal_word_t *future) {
    return ant__is_value(hal_compare_swap(future, ant__name_of_hart(), 0));
}

/* Waits for the value, as for data. */
static inline __attribute__((always_inline)) hal_word_t
ant__future_get(hal_word_t *future, const char *name, const void *object) {
    hal_word_t content = ant__future_watch(future);
    if (!ant__is_value(content)) {
        struct wait wait = {name, object, .for_data = true, .future = future};
        do
            ant__wait(&wait);
        while ((content = hal_load_acquire(future)) & 1);
    }
    return content;
}

/* The same, and leaves the future empty. */
static inline __attribute__((always_inline)) hal_word_t
ant__future_take(hal_word_t *future, const char *name, const void *object) {
    hal_word_t value = ant__future_get(future, name, object);
    hal_store(future, 0);
    return value;
}

/* ---- Wait queues ---- */

static inline bool ant__is_woken(const struct ant__waiter *waiter) {
    /* Acquire: what the waker wrote, and that it is done with the waiter. */
    return hal_load_acquire(&waiter->future) == ANT__FUTURE_SET;
}

/* Needs no lock. Returns whether the waiter is at the front. */
bool ant__wait_queue_append(struct ant__wait_queue *queue, struct ant__waiter *waiter,
                            const void *key);
/* For one hart at a time. `before` is NULL for the first. Returns whether any was behind it. */
bool ant__wait_queue_unlink(struct ant__wait_queue *queue, struct ant__waiter *before,
                            struct ant__waiter *waiter);
/* The same from anywhere in the queue, under its lock. */
void ant__wait_queue_remove(struct ant__wait_queue *queue, struct ant__waiter *waiter);

/* The rest are for a queue whose lock also guards what is waited for. The caller holds it.
 *
 * Joins the queue, releases the lock, restores interrupts, and waits to be woken. Returns false if
 * the deadline came first. */
bool ant__wait_queue_block(struct ant__wait_queue *queue, struct wait *wait);

/* Takes up to *count waiters off the queue, oldest first, and counts them off. */
struct ant__waiter *ant__wait_queue_take(struct ant__wait_queue *queue, size_t *count);
struct ant__waiter *ant__wait_queue_take_all(struct ant__wait_queue *queue);

/* Releases the lock, and only then wakes those: the queue may be gone as soon as one goes on. */
void ant__wait_queue_wake(struct ant__wait_queue *queue, struct ant__waiter *waiters);

/* ---- Wait queues that are joined only to block ---- */

/* Wakes the blocked thread that has this key, or all if it is NULL. */
void ant__wake_queued(struct ant__wait_queue *queue, const void *key);

/* For use after hal_wake(), which orders the store that ends the wait before this load. A waiter
 * joins the queue and then tests its condition, so one of the two sees the other. */
ANT__INLINE void ant__wake_blocked(struct ant__wait_queue *queue, const void *key) {
    if (unlikely(hal_load(&queue->first)))
        ant__wake_queued(queue, key);
}

/* Wakes all that wait with this queue, which is on those harts. */
static inline void ant__wake_all(struct ant__wait_queue *queue, unsigned first, unsigned harts) {
    hal_wake(first, harts);
    ant__wake_blocked(queue, NULL);
}

/* The hal_wake() for each compute cluster's first hart. */
void ant__wake_leaders(void);

#endif
