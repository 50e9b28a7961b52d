/* A queued spinlock in one word: the locked bit, and the first and the last hart in line.
 *
 * Waiters form a queue after Mellor-Crummey and Scott, with a node in each struct hart. Only the
 * first watches the lock, and a running hart may take the lock ahead of it. After a few polls a
 * waiter puts its whole hart to sleep. That spares the network, and a host that has fewer
 * processors than the chip has harts. */
#include "runtime/kernel/spinlock.h"

#include "runtime/kernel/wait.h"

/* Each field holds a hart's index + 1, or 0. */
enum { FIELD_BITS = 15, FIELD = (1 << FIELD_BITS) - 1, FIRST = 1, LAST = FIRST + FIELD_BITS };
_Static_assert(HAL_MAX_HARTS <= FIELD, "a field must be able to name every hart");

/* The sleep may use up a wake-up that was meant for the wait around this one, so that is told to
 * test its condition again. */
static void poll_or_sleep(struct hart *self, unsigned *polls) {
    if (*polls < self->hal.spins) {
        ++*polls;
        return;
    }
    ant__current->wait_name = "a spinlock";
    ant__current->wait_object = NULL;
    ant__sleep(false);
    self->slept_for_spinlock = true;
    hal_store(&self->need_resched, true);
}

/* Returns the hart that was last before, or 0. */
static inline __attribute__((always_inline)) hal_word_t join_line(struct ant__spinlock *lock,
                                                                  hal_word_t me) {
    for (hal_word_t word = hal_event_load(HAL_EVENT_CONTEND, lock, &lock->word);;) {
        hal_word_t seen =
            hal_compare_swap(&lock->word, word, (word & ~((hal_word_t)FIELD << LAST)) | me << LAST);
        if (seen == word)
            return word >> LAST;
        word = seen;
    }
}

static void leave_line(struct ant__spinlock *lock, struct hart *self, hal_word_t me) {
    hal_word_t alone = ANT__SPIN_LOCKED | me << FIRST | me << LAST;
    if (hal_compare_swap(&lock->word, alone, ANT__SPIN_LOCKED) == alone)
        return;
    hal_fetch_and(&lock->word, ~((hal_word_t)FIELD << FIRST));
    hal_word_t next;
    /* The link is the successor's very next store. Acquire: its node is reset. */
    while (!(next = hal_load_acquire(&self->next_in_line)))
        continue;
    hal_store_release(&ant__hart((unsigned)next - 1)->first_in_line, true);
    hal_wake((unsigned)next - 1, 1);
}

void ant__spin_wait_in_line(struct ant__spinlock *lock) {
    struct hart *self = ant__self();
    hal_word_t me = self->hal.index + 1;
    unsigned polls = 0;
    hal_store(&self->next_in_line, 0);
    hal_store(&self->first_in_line, false);
    hal_word_t before = join_line(lock, me);
    if (before) {
        hal_store_release(&ant__hart((unsigned)before - 1)->next_in_line, me);
        while (!hal_load_acquire(&self->first_in_line))
            poll_or_sleep(self, &polls);
    }
    /* Takes the lock, or else leaves our name in it for the unlock to wake. */
    while (hal_fetch_or(&lock->word, ANT__SPIN_LOCKED | me << FIRST) & ANT__SPIN_LOCKED)
        poll_or_sleep(self, &polls);
    leave_line(lock, self, me);
    self->spinlocks_held += HAL_ASSERTS;
}

void ant__spin_wait(struct ant__spinlock *lock) {
    /* A handler cannot join the line, as the code that it has interrupted may be in one. */
    for (unsigned polls = hal_self->spins; polls || ant__in_handler(ant__self());
         polls -= polls > 0)
        if (!ant__spin_is_locked(lock) && ant__spin_try_lock(lock))
            return;
    ant__spin_wait_in_line(lock);
}

void ant__spin_wake(hal_word_t word) {
    unsigned first = word >> FIRST & FIELD;
    if (first)
        hal_wake(first - 1, 1);
}
