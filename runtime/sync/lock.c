/* The slow paths of locks, fair locks and mutexes. All three are an ant_lock_t.
 *
 * Waiters join the lock's queue, and the first sets WAITERS in its state. An unlock that finds that
 * bit has cleared only ANT__LOCKED, so nobody can take the lock yet. A fair lock then goes to the
 * first waiter. The plain one is set free, and its first waiter tries again beside whoever else
 * comes. A waiter leaves the queue once it has the lock, and sets WAITERS for the next.
 *
 * So only the lock's owner takes a waiter off the queue, and needs no spinlock for that. A mutex is
 * the exception, for its waiters may have deadlines, and leave from anywhere in the queue. */
#include "runtime/sync/lock.h"

#include "runtime/kernel/panic.h"

enum { WAITERS = 2 };
enum kind { PLAIN, FAIR, MUTEX };
static const char *const names[] = {"the lock", "the fair lock", "the mutex"};

hal_word_t ant__lock_wait_hook;

/* Sets WAITERS, unless it gets the lock. */
static bool try_as_first(ant_lock_t *lock) {
    return !hal_fetch_or(&lock->state, ANT__LOCKED | WAITERS);
}

/* Leaves the queue, unless the waiter has been woken meanwhile. */
static bool give_up(ant_lock_t *lock, struct ant__waiter *waiter) {
    ant__spin_lock(&lock->queue.lock);
    bool leaves = !ant__is_woken(waiter);
    if (leaves)
        ant__wait_queue_remove(&lock->queue, waiter);
    ant__spin_unlock(&lock->queue.lock);
    return leaves;
}

static inline bool queue_for(ant_lock_t *lock, enum kind kind, uint64_t deadline) {
    for (unsigned polls = kind == PLAIN ? hal_self->spins : 0; polls; polls--)
        if (!hal_load(&lock->state) && !hal_fetch_or(&lock->state, ANT__LOCKED))
            return true;

    struct ant__waiter waiter;
    struct wait wait = {names[kind], lock, .future = &waiter.future, .deadline = deadline};
    for (bool first = ant__wait_queue_append(&lock->queue, &waiter, NULL);
         !first || !try_as_first(lock); first = true) {
        while (!ant__is_woken(&waiter)) {
            if (ant__is_past(deadline) && give_up(lock, &waiter))
                return false;
            ant__wait(&wait);
        }
        if (kind != PLAIN)
            break;
        hal_store(&waiter.future, ant__name_of_hart());
    }

    if (kind == MUTEX)
        ant__spin_lock(&lock->queue.lock);
    hal_store(&lock->state, ANT__LOCKED); /* before a newcomer can be first, and set WAITERS */
    if (ant__wait_queue_unlink(&lock->queue, NULL, &waiter))
        hal_store(&lock->state, ANT__LOCKED | WAITERS);
    if (kind == MUTEX)
        ant__spin_unlock(&lock->queue.lock);
    return true;
}

static bool wait_for(ant_lock_t *lock, enum kind kind, uint64_t deadline) {
    struct ant__thread *self = ant__current;
    if (hal_event_load(HAL_EVENT_CONTEND, lock, &lock->owner) == (hal_word_t)self && !deadline)
        ant__panic_on_lock("deadlock: it takes", lock, (hal_word_t)self);
    ant__lock_wait_fn *count = (ant__lock_wait_fn *)hal_load(&ant__lock_wait_hook);
    uint64_t since = count ? hal_cycles() : 0;
    self->wait_owner = &lock->owner;
    bool taken = queue_for(lock, kind, deadline);
    self->wait_owner = NULL;
    if (count)
        count(lock, hal_cycles() - since);
    return taken;
}

void ant__lock_wait(ant_lock_t *lock) {
    wait_for(lock, PLAIN, 0);
}

/* Acquire: the waiter is filled in. */
static struct ant__waiter *first_waiter(const ant_lock_t *lock) {
    return (struct ant__waiter *)hal_load_acquire(&lock->queue.first);
}

void ant__lock_wake(ant_lock_t *lock) {
    struct ant__waiter *first = first_waiter(lock);
    hal_store_release(&lock->state, 0); /* the critical section */
    ant__future_set(&first->future, ANT__FUTURE_SET);
}

static OUT_OF_LINE void hand_off_mutex(ant_lock_t *lock) {
    struct ant__waiter *first;
    for (;;) {
        ant__spin_lock(&lock->queue.lock);
        if ((first = first_waiter(lock)))
            break;
        /* The waiters' deadlines have passed. A newcomer joins the queue and then sets WAITERS, so
         * we clear that and then look at the queue. It is unlocked before the mutex, which the next
         * owner may free. */
        hal_swap(&lock->state, ANT__LOCKED);
        if ((first = first_waiter(lock)))
            break;
        ant__spin_unlock(&lock->queue.lock);
        if (hal_fetch_and(&lock->state, ~(hal_word_t)ANT__LOCKED) == ANT__LOCKED)
            return;
    }
    ant__future_set(&first->future, ANT__FUTURE_SET);
    ant__spin_unlock(&lock->queue.lock); /* the mutex is still there: `first` needs this to go on */
}

void ant__unlock_by_non_owner(const void *lock, hal_word_t owner) {
    ant__panic_on_lock("it releases", lock, owner);
}

static inline bool lock_fairly(ant_lock_t *lock, enum kind kind, uint64_t deadline) {
    if (unlikely(ant__lock_attempt(lock)) && !wait_for(lock, kind, deadline))
        return false;
    ant__lock_taken(lock);
    return true;
}

void ant_fair_lock(ant_fair_lock_t *lock) {
    lock_fairly(&lock->lock, FAIR, 0);
}

bool ant_fair_try_lock(ant_fair_lock_t *lock) {
    return ant_try_lock(&lock->lock);
}

void ant_fair_unlock(ant_fair_lock_t *lock) {
    if (unlikely(ant__unlock(&lock->lock)))
        ant__future_set(&first_waiter(&lock->lock)->future, ANT__FUTURE_SET);
}

void ant_mutex_lock(ant_mutex_t *mutex) {
    lock_fairly(&mutex->lock, MUTEX, 0);
}

bool ant_mutex_lock_until(ant_mutex_t *mutex, uint64_t cycle) {
    return lock_fairly(&mutex->lock, MUTEX, ant__deadline(cycle));
}

bool ant_mutex_try_lock(ant_mutex_t *mutex) {
    return ant_try_lock(&mutex->lock);
}

void ant_mutex_unlock(ant_mutex_t *mutex) {
    if (unlikely(ant__unlock(&mutex->lock)))
        hand_off_mutex(&mutex->lock);
}
