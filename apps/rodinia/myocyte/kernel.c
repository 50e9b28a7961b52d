/* Fehlberg's pair of orders 4 and 5. A cell is a task, since cells take unequal numbers of steps.
 * Steps end on every whole millisecond, so none straddles a change of the stimulus. */
#include "apps/rodinia/myocyte/myocyte.h"

#include "apps/helpers/share.h"

enum { STAGES = 6, SAMPLES_PER_BATCH = 16 };

/* The error that a step may make in a gate or in the calcium. That in the voltage is 100 times it.
 */
#define TOLERANCE 1e-6
#define FIRST_STEP 0.01
#define SHORTEST_STEP 1e-9

/* Each row makes the state for the next stage, and the last the new state, of order 5. */
static const double weights[STAGES][STAGES] = {
    {1.0 / 4},
    {3.0 / 32, 9.0 / 32},
    {1932.0 / 2197, -7200.0 / 2197, 7296.0 / 2197},
    {439.0 / 216, -8, 3680.0 / 513, -845.0 / 4104},
    {-8.0 / 27, 2, -3544.0 / 2565, 1859.0 / 4104, -11.0 / 40},
    {16.0 / 135, 0, 6656.0 / 12825, 28561.0 / 56430, -9.0 / 50, 2.0 / 55},
};
static const double error_weights[STAGES] = {1.0 / 360,       0,        -128.0 / 4275,
                                             -2197.0 / 75240, 1.0 / 50, 2.0 / 55};

struct solver {
    struct myocyte_cell cell;
    double state[MYOCYTE_STATES], trial[MYOCYTE_STATES];
    double slopes[STAGES][MYOCYTE_STATES];
    double step;
    uint32_t tried;
};

/* Adds the first `count` stages' slopes of state `i` to `sum`. Unrolled, its tests cost nothing. */
static inline double combine(const struct solver *solver, const double *row, size_t count,
                             double step, size_t i, double sum) {
#pragma GCC unroll 6
    for (size_t stage = 0; stage < count; stage++)
        if (row[stage] != 0)
            sum += row[stage] * step * solver->slopes[stage][i];
    return sum;
}

/* Leaves the new state in `trial`, and returns the square of its error over the tolerance. */
static double try_step(struct solver *solver, double stimulus, double step) {
#pragma GCC unroll 6
    for (size_t stage = 0; stage < STAGES; stage++) {
        myocyte_slopes(&solver->cell, stimulus, stage ? solver->trial : solver->state,
                       solver->slopes[stage]);
#pragma GCC unroll 8
        for (size_t i = 0; i < MYOCYTE_STATES; i++)
            solver->trial[i] =
                combine(solver, weights[stage], stage + 1, step, i, solver->state[i]);
    }
    double squares = 0;
#pragma GCC unroll 8
    for (size_t i = 0; i < MYOCYTE_STATES; i++) {
        double error = combine(solver, error_weights, STAGES, i == MYO_V ? 0.01 : 1, i, 0);
        squares += error * error;
    }
    return squares * step * step * (1 / (TOLERANCE * TOLERANCE));
}

static void advance_a_millisecond(struct solver *solver, double stimulus) {
    for (double left = 1; left > 0; solver->tried++) {
        bool is_cut = left < solver->step;
        double step = is_cut ? left : solver->step;
        double error = try_step(solver, stimulus, step);
        if (error <= 1) {
            __builtin_memcpy(solver->state, solver->trial, sizeof solver->state);
            left -= step;
            if (is_cut)
                continue;
        }
        /* A step far too long may give NaN, which takes the first branch. */
        if (!(error < 1e4))
            solver->step = step / 4;
        else if (error < 1e-6)
            solver->step = step * 2;
        else
            solver->step = step * 0.9 / __builtin_sqrt(__builtin_sqrt(__builtin_sqrt(error)));
        if (solver->step < SHORTEST_STEP)
            ant_app_refuse("a cell needs steps shorter than %g ms", SHORTEST_STEP);
    }
}

/* The current that is injected during a millisecond: one beat a second. */
static double stimulus_during(size_t ms) {
    return ms % 1000 == 1 || ms % 1000 == 2 ? 25 : 0;
}

static void simulate(void *argument, size_t cell) {
    const struct myocyte *job = argument;
    size_t samples = (size_t)job->ms + 1;
    struct solver solver = {.state = MYOCYTE_AT_REST, .step = FIRST_STEP};
    float voltages[SAMPLES_PER_BATCH];
    float others[SAMPLES_PER_BATCH][MYOCYTE_STATES - 1];

    ant_dma_copy(&solver.cell, job->factors + cell, sizeof solver.cell);
    for (size_t first = 0; first < samples; first += SAMPLES_PER_BATCH) {
        size_t count = smaller(SAMPLES_PER_BATCH, samples - first);
        for (size_t i = 0; i < count; i++) {
            if (first + i)
                advance_a_millisecond(&solver, stimulus_during(first + i - 1));
            voltages[i] = (float)solver.state[MYO_V];
            for (size_t other = 1; other < MYOCYTE_STATES; other++)
                others[i][other - 1] = (float)solver.state[other];
        }
        ant_dma_copy(job->voltages + cell * samples + first, voltages, count * sizeof *voltages);
        ant_dma_copy(job->others + cell * samples + first, others, count * sizeof *others);
    }
    ant_dma_copy(job->steps + cell, &solver.tried, sizeof solver.tried);
}

void myocyte_run(const struct myocyte *job) {
    ant_fork(ANT_ALL_CLUSTERS, simulate, (void *)job, (size_t)job->cells);
}
