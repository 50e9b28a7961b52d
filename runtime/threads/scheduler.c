/* A hart's scheduler. Each of its contexts is in one of three states:
 *
 *   ready     in a ring, where a yield is one step round
 *   looking   in an ordinary wait, which ends with a wake-up for the hart as a whole. So all
 *             lookers look again after each sleep, and after any context here has done anything
 *   parked    in no list, until somebody unparks it. The hart's own context is never parked
 *
 * Only the hart itself touches all that; others reach it through its inbox. */
#include "runtime/threads/threads.h"

enum { TURNS_BETWEEN_LOOKS = 64 }; /* beyond the ring, which may never be empty */
enum { NAPS = 3, NAP_CYCLES = 4096 };

/* After all that are ready; so before the running one, if that is in the ring. */
static void join_ring(struct scheduler *scheduler, struct ant__context *context) {
    struct ant__context *last = scheduler->last ? scheduler->last : context;
    context->next = last->next;
    last->next = scheduler->last = context;
}

static void leave_ring(struct scheduler *scheduler, const struct ant__context *self) {
    if (scheduler->last == self)
        scheduler->last = NULL;
    else
        scheduler->last->next = self->next;
}

static void empty_inbox(struct scheduler *scheduler) {
    if (!hal_load(&scheduler->inbox))
        return;
    struct ant__context *oldest = NULL;
    /* Acquire: all that the senders wrote before. */
    for (struct ant__context *newest = (void *)hal_swap(&scheduler->inbox, 0); newest;
         newest = newest->next_in_inbox) {
        newest->next = oldest;
        oldest = newest;
    }
    for (struct ant__context *next; oldest; oldest = next) {
        next = oldest->next;
        join_ring(scheduler, oldest);
    }
}

static void rouse_lookers(struct scheduler *scheduler) {
    for (struct ant__context *looker; (looker = scheduler->lookers);) {
        scheduler->lookers = looker->next;
        join_ring(scheduler, looker);
    }
    scheduler->stirred = false;
}

/* It only tries the lock, for a scheduler cannot wait. */
static void start_global_thread(struct hart *hart) {
    struct thread_queue *queue = &ant__chip.root->threads;
    if (hart->hal.index >= ant__chip.harts || !hal_load(&queue->first))
        return;
    hart->scheduler.stirred = true;
    if (!ant_try_lock(&queue->lock))
        return;
    struct ant__context *context = (struct ant__context *)queue->first;
    if (context)
        hal_store(&queue->first, (hal_word_t)context->next);
    ant_unlock(&queue->lock);
    if (context) {
        context->hart = hart;
        hal_fetch_add(&hart->scheduler.load, 1);
        join_ring(&hart->scheduler, context);
    }
}

static uint64_t first_deadline(const struct scheduler *scheduler) {
    uint64_t first = 0;
    for (const struct ant__context *looker = scheduler->lookers; looker; looker = looker->next)
        if (looker->wait->deadline - 1 < first - 1)
            first = looker->wait->deadline;
    return first;
}

static ant__pause_fn pause_among_threads;

/* With no thread left anywhere, waits go back to their short path. Whoever posts one counts or
 * queues it first and sets `pause` after, and both sides use atomics: so one sees what the other
 * did. */
static void retire_if_unneeded(struct scheduler *scheduler) {
    if (hal_load(&scheduler->load))
        return;
    hal_swap(&scheduler->pause, 0);
    if (hal_load(&scheduler->load) || hal_load(&ant__chip.root->threads.first))
        hal_store(&scheduler->pause, (hal_word_t)pause_among_threads);
}

/* Returns the next to run, once there is one. A hart that waits for a lock starts no thread: it
 * would be buried under it, with others queued behind. */
static struct ant__context *choose(struct hart *hart, bool for_data) {
    struct scheduler *scheduler = &hart->scheduler;
    for (;;) {
        bool due = !scheduler->turns--;
        if (due)
            scheduler->turns = TURNS_BETWEEN_LOOKS;
        empty_inbox(scheduler);
        if ((due || !scheduler->last) && scheduler->stirred)
            rouse_lookers(scheduler);
        if ((due || !scheduler->last) && !hart->own.holder)
            start_global_thread(hart);
        if (scheduler->last)
            return scheduler->last->next;
        if (!scheduler->stirred) {
            retire_if_unneeded(scheduler);
            ant__sleep(for_data, first_deadline(scheduler));
            scheduler->stirred = true;
        }
    }
}

/* The caller has left the ring. */
static void give_way(struct ant__context *self, const struct wait *wait) {
    self->wait = wait;
    ant__check_stack(self);
    struct ant__context *next = choose(self->hart, wait->for_data);
    if (next != self)
        hal_switch(&self->hal, &next->hal);
}

static __attribute__((noinline)) void become_looker(struct wait *wait) {
    struct ant__context *self = ant__running;
    struct scheduler *scheduler = &self->hart->scheduler;
    leave_ring(scheduler, self);
    self->next = NULL;
    *(scheduler->lookers ? &scheduler->last_looker->next : &scheduler->lookers) = self;
    scheduler->last_looker = self;
    scheduler->stirred |= wait->turns == 0;
    wait->turns += wait->turns == 0;
    give_way(self, wait);
}

/* A thread with an idle hart to itself may keep it through a short wait, and save two switches. The
 * hart's own context misses its wake-ups meanwhile, but is stirred when the thread does give way.
 */
static inline bool linger(struct wait *wait) {
    struct hart *hart = ant__self();
    unsigned spins = hart->hal.spins;
    if (wait->turns >= (spins ? spins : NAPS) || wait->deadline ||
        hal_load(&hart->scheduler.load) != hal_load(&hart->worker.resting))
        return false;
    wait->turns++;
    hart->scheduler.stirred = true;
    if (!spins)
        hal_sleep_until(hal_cycles() + NAP_CYCLES);
    return true;
}

static void pause_among_threads(struct wait *wait) {
    /* A frame with large arrays steps over the canary, but is mostly still there at a barrier. */
    if (hal_stack_is_below(ant__running->canary))
        ant__overflow();
    if (!ant__running->lingers || !linger(wait))
        become_looker(wait);
}

void ant__park(const char *what, const void *object) {
    struct scheduler *scheduler = &ant__self()->scheduler;
    leave_ring(scheduler, ant__running);
    scheduler->stirred = true;
    give_way(ant__running, &(struct wait){.what = what, .object = object});
}

void ant__leave_for_good(void (*last)(void *), void *argument) {
    struct hart *hart = ant__self();
    ant__check_stack(ant__running);
    leave_ring(&hart->scheduler, ant__running);
    hart->scheduler.stirred = true; /* so the hart's own context is ready, if no other is */
    hal_switch_for_good(&choose(hart, false)->hal, last, argument);
}

static __attribute__((noinline)) void yield_and_look(struct hart *hart, struct ant__context *self) {
    struct scheduler *scheduler = &hart->scheduler;
    scheduler->turns = TURNS_BETWEEN_LOOKS;
    empty_inbox(scheduler);
    rouse_lookers(scheduler);
    if (hal_load(&scheduler->pause))
        start_global_thread(hart);
    scheduler->last = self;
    if (self->next != self)
        hal_switch(&self->hal, &self->next->hal);
}

void ant_thread_yield(void) {
    struct hart *hart = ant__self();
    struct ant__context *self = ant__running;
    ant__check_stack(self);
    if (self->next == self || !hart->scheduler.turns--) {
        yield_and_look(hart, self);
        return;
    }
    hart->scheduler.last = self;
    hal_switch(&self->hal, &self->next->hal);
}

void ant__unpark(struct ant__context *context) {
    struct hart *hart = context->hart;
    if (hart == ant__self()) {
        join_ring(&hart->scheduler, context);
        return;
    }
    /* Release: the context, and what it was waiting for. */
    for (hal_word_t seen = hal_load(&hart->scheduler.inbox), newest = ~seen; seen != newest;) {
        newest = seen;
        context->next_in_inbox = (struct ant__context *)newest;
        seen = hal_compare_swap(&hart->scheduler.inbox, newest, (hal_word_t)context);
    }
    hal_wake(hart->hal.index, 1);
}

static void expect_threads(struct hart *hart) {
    hal_swap(&hart->scheduler.pause, (hal_word_t)pause_among_threads);
}

void ant__thread_post(struct ant__context *context) {
    struct thread_queue *queue = &ant__chip.root->threads;
    if (context->hart) {
        expect_threads(context->hart);
        ant__unpark(context);
        return;
    }
    ant_lock(&queue->lock);
    bool was_empty = !queue->first;
    if (was_empty)
        hal_store(&queue->first, (hal_word_t)context);
    else
        queue->last->next = context;
    queue->last = context;
    ant_unlock(&queue->lock);
    for (unsigned i = 0; was_empty && i < ant__chip.harts; i++) {
        expect_threads(ant__hart(i));
        hal_wake(i, 1);
    }
}
