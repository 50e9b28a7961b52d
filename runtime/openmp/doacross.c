/* Loops with `ordered(n)`. GCC numbers each dimension from 0, and only the first is shared out.
 * An iteration's rank is its place in the whole nest. Iterations that one thread is sure to run,
 * in order, have one word: 1 + the last rank that it has posted. */
#include <stdarg.h>

#include "runtime/openmp/openmp.h"

struct progress {
    hal_word_t posted;
    hal_word_t waiters; /* a bit for each thread's number, modulo the word */
};

static iteration_t element(const void *vector, unsigned index, bool wide) {
    return wide ? ((const iteration_t *)vector)[index] : ((const unsigned long *)vector)[index];
}

static iteration_t words_for(const struct omp_thread *me, const struct loop *loop) {
    if (loop->schedule == omp_sched_static)
        return me->size;
    return loop->schedule == omp_sched_dynamic ? divide_up(loop->count, loop->chunk) : loop->count;
}

static struct progress *progress_of(const struct omp_thread *me, iteration_t row) {
    const struct loop *loop = &me->cursor.loop;
    if (loop->schedule == omp_sched_guided)
        return me->cursor.progress + row;
    if (loop->schedule == omp_sched_dynamic)
        return me->cursor.progress + row / loop->chunk;
    if (loop->chunk)
        return me->cursor.progress + row / loop->chunk % me->size;
    iteration_t each = loop->count / me->size;
    iteration_t longer = loop->count % me->size;
    return me->cursor.progress +
           (row < longer * (each + 1) ? row / (each + 1) : (row - longer) / each);
}

static void begin(unsigned dimensions, const void *counts, bool wide, long schedule,
                  iteration_t chunk, uintptr_t *reductions, void **memory) {
    struct omp_thread *me = this_thread();
    /* GCC leaves the counts after that of an empty loop unset. */
    bool is_empty = false;
    for (unsigned i = 0; i < dimensions && !is_empty; i++)
        is_empty = !element(counts, i, wide);
    struct loop loop = loop_of_ull(true, 0, element(counts, 0, wide), 1);
    loop.schedule = schedule_of(schedule);
    loop.chunk = chunk;
    ant__omp_resolve_schedule(me, &loop);

    hal_word_t ranks = 1;
    bool too_many = false;
    for (unsigned i = 0; i < dimensions && !is_empty; i++)
        too_many |= __builtin_mul_overflow(ranks, element(counts, i, wide), &ranks);
    iteration_t words = words_for(me, &loop);
    if (too_many || words > SIZE_MAX / 2 / sizeof(struct progress))
        ant_panic("a loop with ordered(%u) has more iterations than a word can count", dimensions);

    /* The extents come first. All threads write the same there, so none waits for another. */
    size_t size = dimensions * sizeof(hal_word_t) + (size_t)words * sizeof(struct progress);
    hal_word_t *extents = ant__omp_begin_loop(me, &loop, size, reductions, memory);
    for (unsigned i = 0; i < dimensions; i++)
        hal_store(&extents[i], (hal_word_t)element(counts, i, wide));
    me->cursor.extents = extents;
    me->cursor.dimensions = dimensions;
    me->cursor.progress = (struct progress *)(extents + dimensions);
}

/* A waiter sets its bit and then reads `posted`; we do the reverse. So one sees the other. */
static void post(const void *indices, bool wide) {
    struct omp_thread *me = ant__omp_current;
    struct progress *progress = progress_of(me, element(indices, 0, wide));
    hal_word_t rank = 0;
    for (unsigned i = 0; i < me->cursor.dimensions; i++)
        rank = rank * hal_load(&me->cursor.extents[i]) + (hal_word_t)element(indices, i, wide);
    hal_swap(&progress->posted, rank + 1);
    if (!hal_load(&progress->waiters))
        return;
    for (hal_word_t bits = hal_swap(&progress->waiters, 0); bits; bits &= bits - 1)
        for (unsigned i = __builtin_ctzl(bits); i < me->size; i += ANT__WORD_BITS)
            wake_thread(me->team->threads[i]);
}

static bool has_posted(const struct omp_thread *me, struct progress *progress, hal_word_t rank) {
    /* Acquire: what that iteration wrote. */
    if (hal_load_acquire(&progress->posted) > rank)
        return true;
    hal_fetch_or(&progress->waiters, (hal_word_t)1 << me->number % ANT__WORD_BITS);
    return hal_load_acquire(&progress->posted) > rank;
}

static void await(iteration_t row, va_list rest, bool wide) {
    struct omp_thread *me = ant__omp_current;
    bool exists = row < me->cursor.loop.count;
    hal_word_t rank = (hal_word_t)row;
    for (unsigned i = 1; i < me->cursor.dimensions; i++) {
        iteration_t index = wide ? va_arg(rest, iteration_t) : (unsigned long)va_arg(rest, long);
        exists &= index < hal_load(&me->cursor.extents[i]);
        rank = rank * hal_load(&me->cursor.extents[i]) + (hal_word_t)index;
    }
    if (exists)
        WAIT_UNTIL(me, has_posted(me, progress_of(me, row), rank), "an earlier iteration");
}

#define WITH_CHUNK(loop, type, name)                                                               \
    bool loop##_##name##_start(unsigned dimensions, type *counts, type chunk, type *first,         \
                               type *last) {                                                       \
        return loop##_start(dimensions, counts, omp_sched_##name, chunk, first, last, NULL, NULL); \
    }

#define DOACROSS(loop, prefix, type, wide, next)                                                   \
    bool loop##_start(unsigned dimensions, type *counts, long schedule, type chunk, type *first,   \
                      type *last, uintptr_t *reductions, void **memory) {                          \
        begin(dimensions, counts, wide, schedule, chunk, reductions, memory);                      \
        return next(first, last);                                                                  \
    }                                                                                              \
    bool loop##_runtime_start(unsigned dimensions, type *counts, type *first, type *last) {        \
        return loop##_start(dimensions, counts, 0, 0, first, last, NULL, NULL);                    \
    }                                                                                              \
    WITH_CHUNK(loop, type, static)                                                                 \
    WITH_CHUNK(loop, type, dynamic)                                                                \
    WITH_CHUNK(loop, type, guided)                                                                 \
    void prefix##_post(type *indices) {                                                            \
        post(indices, wide);                                                                       \
    }                                                                                              \
    void prefix##_wait(type row, ...) {                                                            \
        va_list rest;                                                                              \
        va_start(rest, row);                                                                       \
        await(row, rest, wide);                                                                    \
        va_end(rest);                                                                              \
    }
DOACROSS(GOMP_loop_doacross, GOMP_doacross, long, false, ant__omp_next_long)
DOACROSS(GOMP_loop_ull_doacross, GOMP_doacross_ull, iteration_t, true, ant__omp_next_ull)
