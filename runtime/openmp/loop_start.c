/* The many ways in which GCC starts a loop or sections. Every schedule here is monotonic, which
 * also satisfies `nonmonotonic`. */
#include "runtime/openmp/openmp.h"

enum { RUNTIME = 0 };

static struct loop scheduled(struct loop loop, long schedule, iteration_t chunk, bool ordered) {
    loop.schedule = schedule_of(schedule);
    loop.chunk = chunk;
    loop.ordered = ordered;
    return loop;
}

/* `first` is NULL where GCC divides the loop itself, and only wants the memory. */
#define GENERAL(name, ordered)                                                                     \
    bool GOMP_loop_##name(long start, long end, long step, long schedule, long chunk, long *first, \
                          long *last, uintptr_t *reductions, void **memory) {                      \
        struct loop loop = scheduled(loop_of_long(start, end, step), schedule, chunk, ordered);    \
        ant__omp_begin_loop(this_thread(), &loop, 0, reductions, memory);                          \
        return !first || ant__omp_next_long(first, last);                                          \
    }                                                                                              \
    bool GOMP_loop_ull_##name(bool up, iteration_t start, iteration_t end, iteration_t step,       \
                              long schedule, iteration_t chunk, iteration_t *first,                \
                              iteration_t *last, uintptr_t *reductions, void **memory) {           \
        struct loop loop = scheduled(loop_of_ull(up, start, end, step), schedule, chunk, ordered); \
        ant__omp_begin_loop(this_thread(), &loop, 0, reductions, memory);                          \
        return !first || ant__omp_next_ull(first, last);                                           \
    }
GENERAL(start, false)
GENERAL(ordered_start, true)

#define WITH_CHUNK(name, general, schedule)                                                        \
    bool GOMP_loop_##name##_start(long start, long end, long step, long chunk, long *first,        \
                                  long *last) {                                                    \
        return GOMP_loop_##general(start, end, step, schedule, chunk, first, last, NULL, NULL);    \
    }                                                                                              \
    bool GOMP_loop_ull_##name##_start(bool up, iteration_t start, iteration_t end,                 \
                                      iteration_t step, iteration_t chunk, iteration_t *first,     \
                                      iteration_t *last) {                                         \
        return GOMP_loop_ull_##general(up, start, end, step, schedule, chunk, first, last, NULL,   \
                                       NULL);                                                      \
    }
WITH_CHUNK(static, start, omp_sched_static)
WITH_CHUNK(dynamic, start, omp_sched_dynamic)
WITH_CHUNK(guided, start, omp_sched_guided)
WITH_CHUNK(nonmonotonic_dynamic, start, omp_sched_dynamic)
WITH_CHUNK(nonmonotonic_guided, start, omp_sched_guided)
WITH_CHUNK(ordered_static, ordered_start, omp_sched_static)
WITH_CHUNK(ordered_dynamic, ordered_start, omp_sched_dynamic)
WITH_CHUNK(ordered_guided, ordered_start, omp_sched_guided)

#define AT_RUNTIME(name, general)                                                                  \
    bool GOMP_loop_##name##_start(long start, long end, long step, long *first, long *last) {      \
        return GOMP_loop_##general(start, end, step, RUNTIME, 0, first, last, NULL, NULL);         \
    }                                                                                              \
    bool GOMP_loop_ull_##name##_start(bool up, iteration_t start, iteration_t end,                 \
                                      iteration_t step, iteration_t *first, iteration_t *last) {   \
        return GOMP_loop_ull_##general(up, start, end, step, RUNTIME, 0, first, last, NULL, NULL); \
    }
AT_RUNTIME(runtime, start)
AT_RUNTIME(nonmonotonic_runtime, start)
AT_RUNTIME(maybe_nonmonotonic_runtime, start)
AT_RUNTIME(ordered_runtime, ordered_start)

/* ---- Combined with `parallel`: the region's function asks only for the next chunk ---- */

static void begin_teams_loop(struct omp_thread *me) {
    ant__omp_begin_loop(me, &me->team->loop, 0, NULL, NULL);
}

static struct omp_team *team_for(long start, long end, long step, long schedule, long chunk,
                                 unsigned threads, unsigned flags) {
    struct omp_team *team = ant__omp_prepare(threads, flags);
    team->loop = scheduled(loop_of_long(start, end, step), schedule, chunk, false);
    team->region.prologue = begin_teams_loop;
    return team;
}

#define COMBINED(name, schedule)                                                                   \
    void GOMP_parallel_loop_##name(ant_fn *function, void *data, unsigned threads, long start,     \
                                   long end, long step, long chunk, unsigned flags) {              \
        ant__omp_run(team_for(start, end, step, schedule, chunk, threads, flags), function, data); \
    }                                                                                              \
    void GOMP_parallel_loop_##name##_start(ant_fn *function, void *data, unsigned threads,         \
                                           long start, long end, long step, long chunk) {          \
        ant__omp_start(team_for(start, end, step, schedule, chunk, threads, 0), function, data);   \
    }
COMBINED(static, omp_sched_static)
COMBINED(dynamic, omp_sched_dynamic)
COMBINED(guided, omp_sched_guided)
ALIAS(GOMP_parallel_loop_nonmonotonic_dynamic, GOMP_parallel_loop_dynamic);
ALIAS(GOMP_parallel_loop_nonmonotonic_guided, GOMP_parallel_loop_guided);

void GOMP_parallel_loop_runtime(ant_fn *function, void *data, unsigned threads, long start,
                                long end, long step, unsigned flags) {
    ant__omp_run(team_for(start, end, step, RUNTIME, 0, threads, flags), function, data);
}
ALIAS(GOMP_parallel_loop_nonmonotonic_runtime, GOMP_parallel_loop_runtime);
ALIAS(GOMP_parallel_loop_maybe_nonmonotonic_runtime, GOMP_parallel_loop_runtime);

void GOMP_parallel_loop_runtime_start(ant_fn *function, void *data, unsigned threads, long start,
                                      long end, long step) {
    ant__omp_start(team_for(start, end, step, RUNTIME, 0, threads, 0), function, data);
}

/* ---- Sections are a dynamic loop from 1, and 0 says that none is left ---- */

unsigned GOMP_sections_next(void) {
    long section;
    long end;
    return ant__omp_next_long(&section, &end) ? (unsigned)section : 0;
}

unsigned GOMP_sections2_start(unsigned count, uintptr_t *reductions, void **memory) {
    GOMP_loop_start(1, (long)count + 1, 1, omp_sched_dynamic, 1, NULL, NULL, reductions, memory);
    return GOMP_sections_next();
}

unsigned GOMP_sections_start(unsigned count) {
    return GOMP_sections2_start(count, NULL, NULL);
}

void GOMP_parallel_sections(ant_fn *function, void *data, unsigned threads, unsigned count,
                            unsigned flags) {
    GOMP_parallel_loop_dynamic(function, data, threads, 1, (long)count + 1, 1, 1, flags);
}

void GOMP_parallel_sections_start(ant_fn *function, void *data, unsigned threads, unsigned count) {
    GOMP_parallel_loop_dynamic_start(function, data, threads, 1, (long)count + 1, 1, 1);
}
