/* The one lock for the atomics that GCC cannot do in line.
 *
 * GCC also merges a region's reductions under it, so all threads come at once, and the time from
 * one to the next is what counts. It is a cohort lock (Dice, Marathe and Shavit), of two MCS locks:
 * a group's threads queue in their own scratch, and the first of them queues for the group. The
 * lock then passes down the group's queue, and the variables' cache line with it. */
#include "runtime/libc/compiler/atomic.h"
#include "runtime/openmp/openmp.h"

enum { WITH_LOCK = 2, WITHOUT_LOCK = 4 }; /* what a waiter is granted */
enum {
    MAX_POLLS = 4096,
    MAX_HAND_OFFS = 256, /* within a group, so that no other starves */
};

static struct cache_line omp_atomic; /* the tail of the groups' queue */

/* Returns whether the node has to wait for its grant. */
static inline bool enqueue(hal_word_t *tail, struct mcs_node *node) {
    hal_store(&node->next, 0);
    hal_store(&node->grant, 0);
    struct mcs_node *before = (struct mcs_node *)hal_swap(tail, (hal_word_t)node);
    if (!before)
        return false;
    hal_store_release(&before->next, (hal_word_t)node); /* those two stores */
    (void)hal_event_load(HAL_EVENT_CONTEND, tail, tail);
    return true;
}

static void dequeue(hal_word_t *tail, struct mcs_node *node, hal_word_t grant) {
    if (!hal_load(&node->next) && hal_compare_swap(tail, (hal_word_t)node, 0) == (hal_word_t)node)
        return;
    struct mcs_node *next;
    /* The link is its very next store. Acquire: its two stores come before our grant. */
    while (!(next = (struct mcs_node *)hal_load_acquire(&node->next)))
        continue;
    ant__future_set(&next->grant, grant);
}

/* A hart that polls its own scratch notices sooner than one that is woken. It may return 0. */
static inline hal_word_t poll(const struct mcs_node *node) {
    const struct hart *hart = ant__self();
    hal_word_t grant = 0;
    /* Acquire, here and below: what those before us wrote. */
    for (unsigned polls = hal_has_device(&hart->hal) ? MAX_POLLS : 0;
         polls && !hal_load(&hart->need_resched); polls--)
        if ((grant = hal_load_acquire(&node->grant)))
            break;
    return grant;
}

static OUT_OF_LINE hal_word_t await(const hal_word_t *tail, struct mcs_node *node) {
    ant__future_watch(&node->grant);
    ANT__WAIT_UNTIL(ant__is_value(hal_load_acquire(&node->grant)), "an OpenMP atomic or reduction",
                    tail, .future = &node->grant);
    return hal_load(&node->grant);
}

/* GCC keeps the scalars that a region reduces in the region's data. A load and then a store would
 * each have to fetch that line. Scratch has no lines, so there any word of our own will do. */
static inline hal_word_t *likely_target(struct omp_thread *me) {
    uintptr_t data = (uintptr_t)me->group->region.data & -sizeof(hal_word_t);
    uintptr_t dram = hal_machine.scratch_start + ant__all_clusters() * hal_machine.scratch_stride;
    return data >= dram && data < hal_machine.ram_end ? (hal_word_t *)data : &me->in_group.next;
}

static OUT_OF_LINE void lock_for_group_slowly(struct group *group, hal_word_t *target) {
    await(&omp_atomic.word, &group->in_chip);
    hal_prefetch_for_write(target);
}

/* This and lock() make only tail calls, and so have no registers to restore after the grant. */
static OUT_OF_LINE void lock_for_group(struct omp_thread *me) {
    struct group *group = me->group;
    if (!enqueue(&omp_atomic.word, &group->in_chip))
        return;
    hal_word_t *target = likely_target(me);
    if (likely(poll(&group->in_chip)))
        hal_prefetch_for_write(target);
    else
        lock_for_group_slowly(group, target);
}

static OUT_OF_LINE void lock_slowly(struct omp_thread *me) {
    if (await(&me->group->last_in_line, &me->in_group) == WITH_LOCK)
        hal_prefetch_for_write(likely_target(me));
    else
        lock_for_group(me);
}

static OUT_OF_LINE void let_other_groups_go_first(struct omp_thread *me) {
    if (await(&me->group->last_in_line, &me->in_group) == WITH_LOCK)
        dequeue(&omp_atomic.word, &me->group->in_chip, WITH_LOCK);
    lock_for_group(me);
}

static OUT_OF_LINE void lock(struct omp_thread *me) {
    struct group *group = me->group;
    if (!enqueue(&group->last_in_line, &me->in_group)) {
        lock_for_group(me);
    } else if (hal_fetch_add(&group->hand_offs, 1) % MAX_HAND_OFFS == MAX_HAND_OFFS - 1) {
        let_other_groups_go_first(me);
    } else {
        hal_word_t *target = likely_target(me);
        if (likely(poll(&me->in_group) == WITH_LOCK))
            hal_prefetch_for_write(target);
        else
            lock_slowly(me);
    }
}

void GOMP_atomic_start(void) {
    lock(this_thread());
    if (ANT__ATOMICS_ARE_LOCKED)
        ant__atomics_lock();
}

/* The group's node must be free before a newcomer can be first in the group. */
static OUT_OF_LINE void unlock_for_group(struct omp_thread *me) {
    dequeue(&omp_atomic.word, &me->group->in_chip, WITH_LOCK);
    dequeue(&me->group->last_in_line, &me->in_group, WITHOUT_LOCK);
    ant__yield_if_needed();
}

/* Out of line, so that the caller saves no register before its swap. */
static OUT_OF_LINE void wake_and_yield(hal_word_t waiter) {
    ant__future_wake(waiter);
    ant__yield_if_needed();
}

void GOMP_atomic_end(void) {
    if (ANT__ATOMICS_ARE_LOCKED)
        ant__atomics_unlock();
    struct omp_thread *me = ant__omp_current;
    /* The swap orders this load, and so the waiter's two stores, before the grant. */
    struct mcs_node *next = (struct mcs_node *)hal_load(&me->in_group.next);
    if (likely(next))
        wake_and_yield(
            hal_event_atomic(HAL_EVENT_WAKE, &next->grant, hal_swap, &next->grant, WITH_LOCK));
    else
        unlock_for_group(me);
}
