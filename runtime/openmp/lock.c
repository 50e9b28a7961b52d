/* OpenMP's locks and critical sections. */
#include "runtime/openmp/openmp.h"

_Static_assert(sizeof(omp_lock_t) >= sizeof(ant_lock_t), "it holds one");

static ant_lock_t critical __attribute__((aligned(64)));

void GOMP_critical_start(void) {
    ant_lock(&critical);
}

void GOMP_critical_end(void) {
    ant_unlock(&critical);
    ant__yield_if_needed();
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
    ant__yield_if_needed();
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
        ant__unlock_by_non_owner(inner, 0);
    hal_store(&inner->owner, (hal_word_t)ant__current);
    ant_unlock(inner);
    ant__yield_if_needed();
}

int omp_test_lock(omp_lock_t *lock) {
    if (ant_try_lock((ant_lock_t *)lock))
        return true;
    ant__yield_if_needed();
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
    return hal_load(&lock->ant__task) == (hal_word_t)this_thread()->task;
}

static int nest(omp_nest_lock_t *lock) {
    hal_store(&lock->ant__task, (hal_word_t)ant__omp_current->task);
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
