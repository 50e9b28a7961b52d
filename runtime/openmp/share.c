/* What worksharing constructs share, and `single`.
 *
 * A team's shares make a list, along which each thread goes at its own pace, so `nowait` never
 * waits. A share starts zeroed, and every thread works out the construct's bounds for itself:
 * nobody has to wait for the first to set it up. */
#include "runtime/openmp/openmp.h"

enum { BEING_ALLOCATED = 1 };

_Static_assert(sizeof(struct share) <= SMALL_BLOCK, "it is taken from a thread's free list");

struct share *ant__omp_new_share(struct omp_thread *me) {
    struct share *share = take_block(&me->small, SMALL_BLOCK);
    *share = (struct share){0};
    return share;
}

void ant__omp_free_share(struct share *share) {
    ant_free((void *)hal_load(&share->memory));
    ant__omp_give(share);
}

void ant__omp_leave_share(const struct omp_thread *thread, struct share *share) {
    if (ant__arrive(&share->passed, thread->size))
        ant__omp_free_share(share);
}

static void pass(struct omp_thread *thread, hal_word_t next) {
    ant__omp_leave_share(thread, thread->share);
    thread->share = (struct share *)next;
}

struct share *ant__omp_next_share(struct omp_thread *me) {
    struct share *mine = ant__omp_new_share(me);
    /* Releases our zeros, or acquires another's. */
    hal_word_t next = hal_compare_swap(&me->share->next, 0, (hal_word_t)mine);
    if (next)
        give_own_block(&me->small, mine);
    pass(me, next ? next : (hal_word_t)mine);
    return me->share;
}

void ant__omp_align_shares(struct omp_team *team) {
    for (unsigned i = 0; i < team->size; i++) {
        struct omp_thread *thread = team->threads[i];
        for (hal_word_t next; (next = hal_load(&thread->share->next));)
            pass(thread, next);
        thread->singles = hal_load(&team->singles);
    }
}

static char *allocate_once(struct omp_thread *me, size_t size) {
    hal_word_t *memory = &me->share->memory;
    if (!hal_compare_swap(memory, 0, BEING_ALLOCATED)) {
        /* Release: the zeros. */
        hal_store_release(memory, (hal_word_t)ant__omp_allocate(ant_hart(), size));
        ant__omp_wake_team(me);
    }
    WAIT_UNTIL(me, hal_load_acquire(memory) != BEING_ALLOCATED, "a construct's memory");
    return (char *)hal_load(memory);
}

void *ant__omp_share_memory(struct omp_thread *me, size_t size, uintptr_t *reductions,
                            void **memory) {
    size_t compilers = round_up(size, ANT_HEAP_ALIGNMENT);
    size_t copies = compilers + (memory ? (size_t)*memory : 0);
    size_t total = copies + (reductions ? ant__omp_reductions_size(reductions, me->size) : 0);
    if (!total)
        return NULL;
    char *block = allocate_once(me, total);
    if (memory)
        *memory = block + compilers;
    if (reductions)
        ant__omp_share_reductions(me, reductions, block + copies);
    return block;
}

void GOMP_scope_start(uintptr_t *reductions) {
    struct omp_thread *me = this_thread();
    ant__omp_next_share(me);
    ant__omp_share_memory(me, 0, reductions, NULL);
}

bool GOMP_single_start(void) {
    struct omp_thread *me = this_thread();
    hal_word_t earlier = me->singles++;
    return hal_compare_swap(&me->team->singles, earlier, earlier + 1) == earlier;
}

/* GCC puts a barrier after the copying, so one pointer a team is enough. */
void *GOMP_single_copy_start(void) {
    if (GOMP_single_start())
        return NULL;
    /* In a cancelled region the data may never come, and each thread makes its own. */
    return GOMP_barrier_cancel() ? NULL : (void *)hal_load(&ant__omp_current->team->copied);
}

void GOMP_single_copy_end(void *data) {
    hal_store(&ant__omp_current->team->copied, (hal_word_t)data);
    GOMP_barrier();
}
