/* Hands out a loop's chunks, and passes the turn in an ordered one. */
#include "runtime/openmp/openmp.h"

void ant__omp_resolve_schedule(const struct omp_thread *me, struct loop *loop) {
    if (!loop->schedule) {
        loop->schedule = me->task->icvs->schedule & ~omp_sched_monotonic;
        loop->chunk = loop->schedule == omp_sched_auto ? 0 : me->task->icvs->chunk;
    }
    if (loop->schedule == omp_sched_auto)
        loop->schedule = omp_sched_static;
    if (loop->schedule != omp_sched_static && !loop->chunk)
        loop->chunk = 1;
}

/* If it cannot overflow, a rising dynamic loop's ticket is the chunk's distance from the start. */
static void choose_tickets(struct cursor *cursor, unsigned threads) {
    const struct loop *loop = &cursor->loop;
    hal_word_t max_tickets;
    hal_word_t stride;
    hal_word_t farthest;
    if (__builtin_add_overflow(cursor->chunks, threads, &max_tickets))
        ant_panic("a dynamic loop of %llu chunks has more than a word can count", cursor->chunks);
    if (!loop->ordered && cursor->chunks &&
        !__builtin_mul_overflow(loop->chunk, loop->step, &stride) &&
        !__builtin_mul_overflow(max_tickets, stride, &farthest)) {
        cursor->ticket_step = stride;
        cursor->quick_below = (hal_word_t)(cursor->chunks - 1) * stride;
    }
}

void *ant__omp_begin_loop(struct omp_thread *me, const struct loop *given, size_t size,
                          uintptr_t *reductions, void **memory) {
    struct cursor *cursor = &me->cursor;
    struct loop *loop = &cursor->loop;
    *loop = *given;
    ant__omp_resolve_schedule(me, loop);
    cursor->ticket_step = 1;
    cursor->quick_below = 0;
    cursor->chunks =
        loop->chunk ? divide_up(loop->count, loop->chunk) : smaller(loop->count, me->size);
    cursor->next_chunk = me->number;
    cursor->batch = cursor->batch_first = cursor->batch_size = 0;
    cursor->turn_state = TURN_PASSED;
    if (loop->schedule == omp_sched_dynamic)
        choose_tickets(cursor, me->size);

    size = loop->ordered ? me->size * sizeof *cursor->turns : size;
    bool has_memory = size || reductions || memory;
    if (has_memory || loop->schedule != omp_sched_static)
        cursor->tickets = &ant__omp_next_share(me)->tickets;
    return cursor->turns = has_memory ? ant__omp_share_memory(me, size, reductions, memory) : NULL;
}

/* ---- Ordered loops. The chunks under way are consecutive, and at most one for each thread ---- */

void GOMP_ordered_start(void) {
    struct cursor *cursor = &this_thread()->cursor;
    if (cursor->turn_state != TURN_TO_COME)
        return;
    ant__future_take(&cursor->turns[cursor->turn], "its turn in an ordered loop", NULL);
    cursor->turn_state = TURN_HELD;
}

static void pass_turn(struct omp_thread *me) {
    struct cursor *cursor = &me->cursor;
    GOMP_ordered_start();
    cursor->turn_state = TURN_PASSED;
    ant__future_set(&cursor->turns[cursor->turn + 1 < me->size ? cursor->turn + 1 : 0],
                    ANT__FUTURE_SET);
}

/* An iteration has one ordered region at most, so the rest of a lone one need not hold the turn. */
void GOMP_ordered_end(void) {
    struct omp_thread *me = ant__omp_current;
    if (me->cursor.turn_state == TURN_HELD && me->cursor.lone_iteration)
        pass_turn(me);
}

/* ---- Chunks ---- */

struct chunk {
    iteration_t first, size;
};

/* Guided chunks come in batches of one for each thread, which take half of what is left. Unlike
 * shrinking each chunk, that needs only a ticket, and no retries on a crowded word. */
static struct chunk guided_chunk(struct cursor *cursor, iteration_t number, unsigned threads) {
    const struct loop *loop = &cursor->loop;
    for (; cursor->batch <= number / threads; cursor->batch++) {
        iteration_t left = loop->count - cursor->batch_first;
        iteration_t used =
            cursor->batch_size > left / threads ? left : cursor->batch_size * threads;
        iteration_t size = divide_up(left - used, 2ULL * threads);
        cursor->batch_first += used;
        cursor->batch_size = smaller(size > loop->chunk ? size : loop->chunk, left - used);
    }
    iteration_t offset;
    if (__builtin_mul_overflow(number % threads, cursor->batch_size, &offset) ||
        offset >= loop->count - cursor->batch_first)
        return (struct chunk){0};
    return (struct chunk){cursor->batch_first + offset, cursor->batch_size};
}

static struct chunk chunk_at(struct omp_thread *me, iteration_t number) {
    const struct loop *loop = &me->cursor.loop;
    if (loop->schedule == omp_sched_guided)
        return guided_chunk(&me->cursor, number, me->size);
    if (number >= me->cursor.chunks)
        return (struct chunk){0};
    if (loop->chunk)
        return (struct chunk){number * loop->chunk, loop->chunk};
    /* As in the code that GCC emits for a plain static loop. */
    iteration_t each = loop->count / me->size;
    iteration_t longer = loop->count % me->size;
    return (struct chunk){number * each + smaller(number, longer), each + (number < longer)};
}

static bool hand_out(struct omp_thread *me, iteration_t number, iteration_t *start,
                     iteration_t *end) {
    struct cursor *cursor = &me->cursor;
    struct chunk chunk = chunk_at(me, number);
    if (!chunk.size)
        return false;
    chunk.size = smaller(chunk.size, cursor->loop.count - chunk.first);
    *start = value_at(&cursor->loop, chunk.first);
    *end = value_at(&cursor->loop, chunk.first + chunk.size);
    if (cursor->loop.ordered) {
        cursor->turn = (unsigned)(number % me->size);
        cursor->turn_state = number ? TURN_TO_COME : TURN_HELD;
        cursor->lone_iteration = chunk.size == 1;
    }
    return true;
}

bool ant__omp_next_ull(iteration_t *start, iteration_t *end) {
    struct omp_thread *me = ant__omp_current;
    struct cursor *cursor = &me->cursor;
    iteration_t number = cursor->next_chunk;
    if (cursor->turn_state != TURN_PASSED)
        pass_turn(me);
    if (cursor->loop.schedule == omp_sched_static)
        cursor->next_chunk += me->size;
    else
        number = hal_fetch_add(cursor->tickets, cursor->ticket_step) / cursor->ticket_step;
    return hand_out(me, number, start, end);
}

static OUT_OF_LINE bool chunk_for_ticket(long *start, long *end, hal_word_t ticket) {
    struct omp_thread *me = ant__omp_current;
    iteration_t from;
    iteration_t to;
    if (!hand_out(me, ticket / me->cursor.ticket_step, &from, &to))
        return false;
    *start = (long)from;
    *end = (long)to;
    return true;
}

/* Every chunk but the last is whole, and takes two additions. */
bool GOMP_loop_dynamic_next(long *start, long *end) {
    struct cursor *cursor = &ant__omp_current->cursor;
    hal_word_t stride = cursor->ticket_step;
    hal_word_t ticket = hal_fetch_add(cursor->tickets, stride);
    if (unlikely(ticket >= cursor->quick_below))
        return chunk_for_ticket(start, end, ticket);
    hal_word_t first = (hal_word_t)cursor->loop.start + ticket;
    *start = (long)first;
    *end = (long)(first + stride);
    return true;
}
ALIAS(GOMP_loop_nonmonotonic_dynamic_next, GOMP_loop_dynamic_next);

bool ant__omp_next_long(long *start, long *end) {
    iteration_t from;
    iteration_t to;
    if (ant__omp_current->cursor.quick_below)
        return GOMP_loop_dynamic_next(start, end);
    if (!ant__omp_next_ull(&from, &to))
        return false;
    *start = (long)from;
    *end = (long)to;
    return true;
}

#define NEXT(name)                                                                                 \
    ALIAS(GOMP_loop_##name##_next, ant__omp_next_long);                                            \
    ALIAS(GOMP_loop_ull_##name##_next, ant__omp_next_ull)
NEXT(static);
NEXT(guided);
NEXT(runtime);
NEXT(nonmonotonic_guided);
NEXT(nonmonotonic_runtime);
NEXT(maybe_nonmonotonic_runtime);
NEXT(ordered_static);
NEXT(ordered_dynamic);
NEXT(ordered_guided);
NEXT(ordered_runtime);
ALIAS(GOMP_loop_ull_dynamic_next, ant__omp_next_ull);
ALIAS(GOMP_loop_ull_nonmonotonic_dynamic_next, ant__omp_next_ull);

/* A thread keeps its share until the next construct, so leaving one takes nothing. */
void GOMP_loop_end_nowait(void) {}
ALIAS(GOMP_sections_end_nowait, GOMP_loop_end_nowait);
