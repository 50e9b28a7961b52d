/* Each hart's scheduler.
 *
 * Ready threads form a ring, where a yield is one step round. A blocked thread is in no list but
 * those of the things that can wake it. A thread blocks only if another is ready, so the ring is
 * never empty. Only the hart itself touches its ring and its timers: other harts push the threads
 * that they wake onto `woken`, and set `need_resched`. So do the hart's own interrupt handlers, and
 * a thread is never pre-empted in here. */
#include "runtime/kernel/scheduler.h"

#include "runtime/kernel/variables.h"
#include "runtime/kernel/wait.h"

enum { SWITCHES_BETWEEN_UPDATES = 64 }; /* of a ring whose threads only yield */
enum { PUT_OFF_CYCLES = 100000 };       /* see serve_global_queue() */

/* A thread's wake_state counts the wake-ups since it blocked. Only the first makes it ready. */
enum { BLOCKED = 1, WAKE_UP = 2 };

/* Threads that no hart has started yet. */
static ANT_PER_CLUSTER struct {
    struct ant__spinlock lock;
    hal_word_t first;
    struct ant__thread *last;
    hal_word_t next_hart; /* where the search for an idle one goes on */
} global_queue;

/* After all that are ready, and so just before the running one. */
static void make_ready(struct hart *self, struct ant__thread *thread) {
    struct ant__thread *last = self->run_queue.last;
    hal_event_store(HAL_EVENT_READY, thread, &thread->next, last->next);
    last->next = self->run_queue.last = thread;
    hal_store(&self->need_resched, true);
}

static void send_to_its_hart(struct ant__thread *thread) {
    struct hart *hart = thread->hart;
    if (hart == ant__self() && !ant__in_handler(hart)) {
        make_ready(hart, thread);
        return;
    }
    /* Release: the thread, and what it was waiting for. The stack is mostly empty. */
    for (hal_word_t seen = 0, top = 1; seen != top;) {
        top = seen;
        thread->next_woken = (struct ant__thread *)top;
        seen = hal_compare_swap(&hart->run_queue.woken, top, (hal_word_t)thread);
    }
    hal_store_release(&hart->need_resched, true);
    hal_wake(hart->hal.index, 1);
}

void ant__wake_thread(struct ant__thread *thread) {
    if (hal_fetch_add(&thread->wake_state, WAKE_UP) == BLOCKED)
        send_to_its_hart(thread);
}

static ANT_PER_CLUSTER hal_word_t broadcasts;

void ant__wake_blocked_on(unsigned first, unsigned harts) {
    for (unsigned i = 0; i < ant__all_clusters(); i++) {
        const struct cluster_entry *entry = &ant__chip.entries[i];
        if (entry->first_hart < first + harts && first < entry->first_hart + entry->harts)
            hal_fetch_add(ant__in_cluster(broadcasts, i), 1);
    }
    hal_wake(first, harts);
}

static void take_broadcasts(struct hart *self) {
    /* Acquire: what has ended the waits. */
    hal_word_t count = hal_load_acquire(ant__per_cluster(broadcasts, self));
    if (count != self->run_queue.broadcasts_seen)
        ant__wake_blocked(&self->run_queue.blocked, NULL);
    self->run_queue.broadcasts_seen = count;
}

static void take_woken(struct hart *self) {
    struct ant__thread *oldest = NULL;
    /* Acquire: all that the wakers wrote before. */
    for (struct ant__thread *newest = (void *)hal_swap(&self->run_queue.woken, 0); newest;
         newest = newest->next_woken) {
        newest->next = oldest;
        oldest = newest;
    }
    for (struct ant__thread *next; oldest; oldest = next) {
        next = oldest->next;
        make_ready(self, oldest);
    }
}

/* ---- Timers: a hart's blocked threads that have a deadline, the earliest first ---- */

static void start_timer(struct ant__thread *thread, uint64_t deadline) {
    struct ant__thread **link = &thread->hart->run_queue.timers;
    while (*link && (*link)->deadline <= deadline)
        link = &(*link)->next_timer;
    thread->deadline = deadline;
    thread->next_timer = *link;
    *link = thread;
}

/* Returns false if it is not running. */
static bool stop_timer(struct ant__thread *thread) {
    if (!thread->deadline)
        return false;
    struct ant__thread **link = &thread->hart->run_queue.timers;
    while (*link != thread)
        link = &(*link)->next_timer;
    *link = thread->next_timer;
    thread->deadline = 0;
    return true;
}

static OUT_OF_LINE void expire_timers(struct run_queue *queue) {
    uint64_t now = hal_cycles();
    for (struct ant__thread *first; (first = queue->timers) && first->deadline <= now;) {
        stop_timer(first);
        ant__wake_thread(first);
    }
}

/* ---- Switching ---- */

static OUT_OF_LINE void guard_and_switch(struct ant__thread *self, struct ant__thread *next) {
    hal_guard_thread(next->guard);
    hal_switch(&self->hal, &next->hal);
}

static inline void switch_to(const struct hart *hart, struct ant__thread *self,
                             struct ant__thread *next) {
    if (HAL_BOARD_WIDE_GUARD && unlikely(!hal_has_device(&hart->hal)))
        guard_and_switch(self, next);
    else
        hal_switch(&self->hal, &next->hal);
}

static bool has_global_threads(const struct hart *self) {
    return self->hal.index < ant__chip.harts && hal_load(&ant__in_root(global_queue)->first);
}

static OUT_OF_LINE void start_global_thread(struct hart *self) {
    __auto_type queue = ant__in_root(global_queue);
    ant__spin_lock(&queue->lock);
    struct ant__thread *thread = (struct ant__thread *)hal_load(&queue->first);
    if (thread)
        hal_store(&queue->first, (hal_word_t)thread->next);
    ant__spin_unlock(&queue->lock);
    if (thread) {
        thread->hart = self;
        hal_fetch_add(&self->run_queue.load, 1);
        make_ready(self, thread);
    }
}

/* Returns whether it had any thread. A hart that waits for a lock puts off starting one, which
 * would hold up those queued behind it. But not for ever: the lock's owner may wait for that
 * thread. */
static bool serve_global_queue(struct hart *self) {
    uint64_t *until = &self->run_queue.put_off_until;
    bool any = has_global_threads(self);
    if (any && self->primary.wait_owner) {
        *until = *until ? *until : hal_cycles() + PUT_OFF_CYCLES;
        if (hal_cycles() < *until)
            return true;
    }
    *until = 0;
    if (any)
        start_global_thread(self);
    return any;
}

/* Brings the ring up to date, after need_resched was cleared, and sets that again if need be. */
static void update(struct hart *self, bool due) {
    struct run_queue *queue = &self->run_queue;
    if (hal_load(&queue->woken))
        take_woken(self);
    take_broadcasts(self);
    if (queue->timers)
        expire_timers(queue);
    bool alone = queue->last->next == queue->last;
    bool global = (due || alone) && serve_global_queue(self);
    if (due)
        queue->switches = SWITCHES_BETWEEN_UPDATES;
    if (!alone || global || queue->timers || hal_load(&queue->blocked.first) ||
        self->slept_for_spinlock)
        hal_store(&self->need_resched, true);
}

/* Puts the thread's name in place of its hart's. If the value has come, that is a wake-up. */
static void watch_as_thread(hal_word_t *future, struct ant__thread *self) {
    hal_word_t hart = ant__name_of_hart();
    /* Release: BLOCKED. */
    if (hal_compare_swap(future, hart, (hal_word_t)self + ANT__NAMES_THREAD) != hart)
        ant__wake_thread(self);
}

/* The reverse. Returns whether the value has come, and so a wake-up with it. */
static bool watch_as_hart(hal_word_t *future, const struct ant__thread *self) {
    hal_word_t thread = (hal_word_t)self + ANT__NAMES_THREAD;
    return hal_load(future) != thread ||
           hal_compare_swap(future, thread, ant__name_of_hart()) != thread;
}

static void switch_until_woken(struct ant__thread *self, const struct wait *wait) {
    struct ant__thread *next = self->hart->run_queue.last->next = self->next;
    hal_word_t *const *futures = wait->future_count ? wait->futures : &wait->future;
    unsigned future_count = wait->future_count ? wait->future_count : wait->future != NULL;
    hal_event_store(HAL_EVENT_BLOCK, self, &self->wake_state, BLOCKED);
    for (unsigned i = 0; i < future_count; i++)
        watch_as_thread(futures[i], self);
    if (wait->queue)
        watch_as_thread(&self->waiter.future, self);
    if (wait->deadline)
        start_timer(self, wait->deadline);

    switch_to(self->hart, self, next);

    unsigned wake_ups = (wait->queue && watch_as_hart(&self->waiter.future, self)) +
                        (wait->deadline && !stop_timer(self));
    for (unsigned i = 0; i < future_count; i++)
        wake_ups += watch_as_hart(futures[i], self);
    /* A second waker may have set its future, and not yet counted itself. The thread must not block
     * again, or end, until it has. */
    while (hal_load_acquire(&self->wake_state) < (hal_word_t)wake_ups * WAKE_UP)
        continue;
}

/* Of two deadlines, where 0 stands for none. */
static uint64_t earlier(uint64_t one, uint64_t other) {
    return one - 1 < other - 1 ? one : other;
}

/* The rest of ant__wait(), in a program that has threads. */
static void block(const struct wait *wait) {
    struct ant__thread *self = ant__current;
    struct run_queue *queue = &self->hart->run_queue;
    const void *key = wait->key ? wait->key : self;
    update(self->hart, !queue->switches--);
    if (self->next == self) {
        uint64_t timer = earlier(queue->timers ? queue->timers->deadline : 0, queue->put_off_until);
        ant__wait_asleep(wait->for_data, earlier(timer, wait->deadline));
    } else if (wait->queue && (self->queue != wait->queue || self->waiter.key != key)) {
        ant__wait_join_queue(wait->queue, key);
    } else {
        switch_until_woken(self, wait);
        if (wait->queue)
            ant__wait_leave_queue();
    }
}

static OUT_OF_LINE void update_and_yield(struct hart *hart, struct ant__thread *self) {
    ant__refuse_in_handler(hart);
    hal_swap(&hart->need_resched, false);
    hart->slept_for_spinlock = false; /* a wait that the caller is in will test again anyway */
    update(hart, true);
    hart->run_queue.last = self;
    if (self->next != self)
        switch_to(hart, self, self->next);
}

void ant_thread_yield(void) {
    struct hart *hart = ant__self();
    struct ant__thread *self = ant__current;
    ANT__ASSERT(!hart->spinlocks_held);
    if (!HAL_BOARD_WIDE_GUARD) /* or else the device or PMP has been watching */
        ant__check_stack(self);
    if (self->next == self || !hart->run_queue.switches--) {
        update_and_yield(hart, self);
        return;
    }
    hart->run_queue.last = self;
    switch_to(hart, self, self->next);
}

void ant__preempt(void) {
    struct hart *hart = ant__self();
    struct ant__thread *self = ant__current;
    if (unlikely(ant__may_have_woken(&hart->run_queue))) {
        update_and_yield(hart, self);
        return;
    }
    hart->run_queue.last = self;
    switch_to(hart, self, self->next);
}

/* ---- A thread's start and end ---- */

static struct hart *claim_idle_hart(hal_word_t *next_hart) {
    unsigned index = (unsigned)hal_load(next_hart);
    for (unsigned left = ant__chip.harts; left; left--) {
        struct hart *hart = ant__hart(index);
        index = index + 1 < ant__chip.harts ? index + 1 : 0;
        if (hal_load(&hart->idle) && !hal_compare_swap(&hart->run_queue.load, 0, 1)) {
            hal_store(next_hart, index);
            return hart;
        }
    }
    return NULL;
}

struct hart *ant__claim_hart(int where) {
    __auto_type queue = ant__in_root(global_queue);
    if (where == ANT_ANY_HART)
        return hal_load(&queue->first) ? NULL : claim_idle_hart(&queue->next_hart);
    struct hart *hart = where == ANT_THIS_HART ? ant__self() : ant__existing_hart((unsigned)where);
    hal_fetch_add(&hart->run_queue.load, 1);
    return hart;
}

void ant__unclaim_hart(struct hart *hart) {
    hal_fetch_add(&hart->run_queue.load, (hal_word_t)-1);
}

void ant__thread_post(struct ant__thread *thread) {
    __auto_type queue = ant__in_root(global_queue);
    if (!hal_load_acquire(&ant__chip.block))
        hal_swap(&ant__chip.block, (hal_word_t)block);
    if (thread->hart) {
        send_to_its_hart(thread);
        return;
    }
    ant__spin_lock(&queue->lock);
    bool was_empty = !hal_load(&queue->first);
    if (was_empty)
        hal_store(&queue->first, (hal_word_t)thread);
    else
        queue->last->next = thread;
    queue->last = thread;
    ant__spin_unlock(&queue->lock);
    for (unsigned i = 0; was_empty && i < ant__chip.harts; i++) {
        hal_store_release(&ant__hart(i)->need_resched, true);
        hal_wake(i, 1);
    }
}

void ant__thread_begin(struct ant__thread *self) {
    hal_self = &self->hart->hal;
    ant__current = self;
    hal_stack_limit = (uintptr_t)self->canary;
    self->link = &self->hart->run_queue.threads;
    if ((self->sibling = *self->link))
        self->sibling->link = &self->sibling;
    *self->link = self;
}

/* Takes the calling thread off its hart. Returns the thread to switch to. */
static struct ant__thread *leave_hart(struct ant__thread *self) {
    struct hart *hart = self->hart;
    ant__check_guard_zone(self);
    ant__wait_leave_queue();
    if ((*self->link = self->sibling))
        self->sibling->link = self->link;
    ant__unclaim_hart(hart);
    /* The ring must not be left empty, so the primary thread gets a wake-up for no reason. If that
     * fails, another hart has just woken it. */
    while (self->next == self)
        if (hal_compare_swap(&hart->primary.wake_state, BLOCKED, 0) == BLOCKED)
            make_ready(hart, &hart->primary);
        else
            take_woken(hart);
    return hart->run_queue.last->next = self->next;
}

void ant__thread_end(void (*last)(void *), void *argument) {
    struct ant__thread *next = leave_hart(ant__current);
    if (HAL_BOARD_WIDE_GUARD && !hal_has_device(hal_self))
        hal_guard_thread(next->guard);
    hal_switch_for_good(&next->hal, last, argument);
}

void ant__thread_suspend(void) {
    struct ant__thread *self = ant__current;
    switch_to(ant__self(), self, leave_hart(self));
    ant__thread_begin(self);
}
