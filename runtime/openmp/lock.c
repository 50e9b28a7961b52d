/* OpenMP's locks, critical sections, and the atomics that GCC cannot do in line. */
#include "runtime/openmp/openmp.h"

_Static_assert(sizeof(omp_lock_t) >= sizeof(ant_lock_t), "it holds one");

static ant_lock_t critical __attribute__((aligned(64)));
static ant_lock_t atomic __attribute__((aligned(64)));

#define WITHOUT_LOCK UINTPTR_MAX

static void unlock_for_anybody(ant_lock_t *lock) {
    hal_store(&lock->owner, (hal_word_t)ant__running);
    ant_unlock(lock);
}

/* GCC merges a region's reductions between these two, so all threads come at once. Those of a group
 * line up in their own scratch. The first takes the lock, and it is handed down the line: for one
 * round at most, so that no other group starves. `admitted` counts the hands. */
void GOMP_atomic_start(void) {
    struct seat *me = my_seat();
    hal_store(&me->behind, 0);
    hal_store(&me->admitted, 0);
    struct seat *before = (struct seat *)hal_swap(&me->group->last_in_line, (hal_word_t)me);
    if (before) {
        hal_store_release(&before->behind, (hal_word_t)me); /* the zeros */
        /* Acquire: what those before us wrote. */
        ANT__WAIT_UNTIL(hal_load_acquire(&me->admitted), "an OpenMP atomic or reduction");
    }
    if (!hal_load(&me->admitted) || hal_load(&me->admitted) == WITHOUT_LOCK) {
        ant_lock(&atomic);
        hal_store(&atomic.owner, 0); /* it is the group's, and we may queue for it again */
        hal_store(&me->admitted, 1);
    }
}

void GOMP_atomic_end(void) {
    struct seat *me = ant__omp_seat;
    hal_word_t hands = hal_load(&me->admitted);
    bool is_last = hal_compare_swap(&me->group->last_in_line, (hal_word_t)me, 0) == (hal_word_t)me;
    bool keeps = !is_last && hands < me->group->size;
    if (!keeps)
        unlock_for_anybody(&atomic);
    if (!is_last) {
        struct seat *next;
        /* The link is its very next store. Acquire: its zeros come before our admission. */
        while (!(next = (struct seat *)hal_load_acquire(&me->behind)))
            continue;
        unsigned hart = next->position.hart;
        hal_store_release(&next->admitted, keeps ? hands + 1 : WITHOUT_LOCK);
        wake(hart, 1);
    }
    let_others_run();
}

void GOMP_critical_start(void) {
    ant_lock(&critical);
}

void GOMP_critical_end(void) {
    ant_unlock(&critical);
    let_others_run();
}

/* GCC gives each name one zeroed word. */
void GOMP_critical_name_start(hal_word_t *name) {
    /* Acquire, and release in the swap: the lock's zeros. */
    if (unlikely(!hal_load_acquire(name))) {
        ant_lock_t *lock = ant__omp_allocate(ant_hart(), sizeof *lock);
        if (hal_compare_swap(name, 0, (hal_word_t)lock))
            ant_free(lock);
    }
    ant_lock((ant_lock_t *)hal_load(name));
}

void GOMP_critical_name_end(hal_word_t *name) {
    ant_unlock((ant_lock_t *)hal_load(name));
    let_others_run();
}

void omp_init_lock(omp_lock_t *lock) {
    *lock = (omp_lock_t){0};
}

void omp_init_lock_with_hint(omp_lock_t *lock, omp_sync_hint_t hint) {
    (void)hint;
    omp_init_lock(lock);
}

/* A lock owns no memory. */
void omp_destroy_lock(omp_lock_t *lock) {
    (void)lock;
}

void omp_set_lock(omp_lock_t *lock) {
    ant_lock((ant_lock_t *)lock);
}

/* Programs do release locks that another thread took, and other runtimes let them. */
void omp_unset_lock(omp_lock_t *lock) {
    ant_lock_t *inner = (ant_lock_t *)lock;
    if (!hal_load(&inner->owner))
        ant__unlock_by_stranger(inner, 0);
    unlock_for_anybody(inner);
    let_others_run();
}

int omp_test_lock(omp_lock_t *lock) {
    if (ant_try_lock((ant_lock_t *)lock))
        return true;
    let_others_run();
    return false;
}

/* ---- A nestable lock belongs to a task, and not to its thread ---- */

void omp_init_nest_lock(omp_nest_lock_t *lock) {
    *lock = (omp_nest_lock_t){0};
}

void omp_init_nest_lock_with_hint(omp_nest_lock_t *lock, omp_sync_hint_t hint) {
    (void)hint;
    omp_init_nest_lock(lock);
}

void omp_destroy_nest_lock(omp_nest_lock_t *lock) {
    omp_destroy_lock(&lock->ant__lock);
}

static bool is_mine(const omp_nest_lock_t *lock) {
    return hal_load(&lock->ant__task) == (hal_word_t)my_seat()->task;
}

static int nest(omp_nest_lock_t *lock) {
    hal_store(&lock->ant__task, (hal_word_t)ant__omp_seat->task);
    return ++lock->ant__depth;
}

void omp_set_nest_lock(omp_nest_lock_t *lock) {
    if (!is_mine(lock))
        omp_set_lock(&lock->ant__lock);
    nest(lock);
}

int omp_test_nest_lock(omp_nest_lock_t *lock) {
    return is_mine(lock) || omp_test_lock(&lock->ant__lock) ? nest(lock) : 0;
}

void omp_unset_nest_lock(omp_nest_lock_t *lock) {
    if (--lock->ant__depth > 0)
        return;
    hal_store(&lock->ant__task, 0);
    omp_unset_lock(&lock->ant__lock);
}
