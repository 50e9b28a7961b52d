/* Takes some samples on by a millisecond, with the equations as published and the classic
 * Runge-Kutta method in small fixed steps, and compares them with the next. */
#include "apps/rodinia/myocyte/myocyte.h"

#include <math.h>

enum { ONE_IN = 61, STEPS = 128, GATES = 6 };

#define VOLTAGE_TOLERANCE 0.05
#define OTHER_TOLERANCE 1e-3

/* A rate is (a exp(b (V + c)) + d (V + c)) / (exp(e (V + c)) + f). */
static const struct rate {
    double a, b, c, d, e, f;
} rates[GATES][2] = {
    {{0, 0, 47, -1, -0.1, -1}, {40, -0.056, 72, 0, 0, 0}},
    {{0.126, -0.25, 77, 0, 0, 0}, {1.7, 0, 22.5, 0, -0.082, 1}},
    {{0.055, -0.25, 78, 0, -0.2, 1}, {0.3, 0, 32, 0, -0.1, 1}},
    {{0.095, -0.01, -5, 0, -0.072, 1}, {0.07, -0.017, 44, 0, 0.05, 1}},
    {{0.012, -0.008, 28, 0, 0.15, 1}, {0.0065, -0.02, 30, 0, -0.2, 1}},
    {{0.0005, 0.083, 50, 0, 0.057, 1}, {0.0013, -0.06, 20, 0, -0.04, 1}},
};

struct audit {
    const struct myocyte *job;
    size_t first; /* of the samples that are checked */
    ant_atomic_t wrong;
};

static double rate_at(const struct rate *rate, double v) {
    double x = v + rate->c;
    double under = exp(rate->e * x) + rate->f;
    return under == 0 ? rate->d / rate->e : (rate->a * exp(rate->b * x) + rate->d * x) / under;
}

static void derive(const struct myocyte_cell *cell, double stimulus, const double *y, double *dy) {
    static const struct rate rectifier = {0, 0, 23, -0.2, -0.04, -1};
    double v = y[MYO_V];
    double sodium = (4 * y[MYO_M] * y[MYO_M] * y[MYO_M] * y[MYO_H] * y[MYO_J] + 0.003) * (v - 50);
    double slow = 0.09 * y[MYO_D] * y[MYO_F] * (v + 82.3 + 13.0287 * log(y[MYO_CA] * 1e-6));
    double k1 = 4 * (exp(0.04 * (v + 85)) - 1) / (exp(0.08 * (v + 53)) + exp(0.04 * (v + 53)));
    k1 = 0.35 * (k1 + rate_at(&rectifier, v));
    double x1 = y[MYO_X1] * 0.8 * (exp(0.04 * (v + 77)) - 1) / exp(0.04 * (v + 35));

    dy[MYO_V] =
        stimulus - cell->sodium * sodium - cell->slow * slow - cell->k1 * k1 - cell->x1 * x1;
    dy[MYO_CA] = -0.1 * cell->slow * slow + 0.07 * (0.1 - y[MYO_CA]);
    for (size_t gate = 0; gate < GATES; gate++) {
        double open = y[MYO_M + gate];
        dy[MYO_M + gate] =
            rate_at(&rates[gate][0], v) * (1 - open) - rate_at(&rates[gate][1], v) * open;
    }
}

static void classic_step(const struct myocyte_cell *cell, double stimulus, double *y) {
    static const double reach[] = {0, 0.5, 0.5, 1};
    static const double share[] = {1.0 / 6, 1.0 / 3, 1.0 / 3, 1.0 / 6};
    double slope[MYOCYTE_STATES] = {0};
    double mean[MYOCYTE_STATES] = {0};
    for (size_t stage = 0; stage < 4; stage++) {
        double at[MYOCYTE_STATES];
        for (size_t i = 0; i < MYOCYTE_STATES; i++)
            at[i] = y[i] + slope[i] * reach[stage] / STEPS;
        derive(cell, stimulus, at, slope);
        for (size_t i = 0; i < MYOCYTE_STATES; i++)
            mean[i] += share[stage] * slope[i];
    }
    for (size_t i = 0; i < MYOCYTE_STATES; i++)
        y[i] += mean[i] / STEPS;
}

static double stored(const struct myocyte *job, size_t sample, size_t state) {
    return state == MYO_V ? job->voltages[sample] : job->others[sample][state - 1];
}

static void check_sample(void *argument, size_t index) {
    struct audit *audit = argument;
    const struct myocyte *job = audit->job;
    size_t sample = audit->first + index * ONE_IN;
    size_t samples = (size_t)job->ms + 1;
    size_t ms = sample % samples;
    double y[MYOCYTE_STATES] = MYOCYTE_AT_REST;

    for (size_t i = 0; ms > 1 && i < MYOCYTE_STATES; i++)
        y[i] = stored(job, sample - 1, i);
    for (size_t step = 0; ms && step < STEPS; step++)
        classic_step(&job->factors[sample / samples], myocyte_stimulus(ms - 1), y);
    for (size_t i = 0; i < MYOCYTE_STATES; i++)
        if (!(fabs(y[i] - stored(job, sample, i)) <= (i ? OTHER_TOLERANCE : VOLTAGE_TOLERANCE)))
            ant_atomic_store(&audit->wrong, true);
}

bool myocyte_check(const struct myocyte *job) {
    size_t cells = (size_t)job->cells;
    size_t samples = (size_t)job->ms + 1;
    size_t middle = cells / 2 * samples + samples / 2;
    struct audit audit = {job, .first = middle % ONE_IN};
    ant_fork(ANT_ALL_CLUSTERS, check_sample, &audit,
             (cells * samples - 1 - audit.first) / ONE_IN + 1);

    double sum = 0;
    float peak = job->voltages[0];
    int64_t steps = 0;
    for (size_t i = 0; i < cells * samples; i++) {
        sum += job->voltages[i];
        peak = job->voltages[i] > peak ? job->voltages[i] : peak;
    }
    for (size_t cell = 0; cell < cells; cell++)
        steps += job->steps[cell];
    ant_result_real("mean", sum / (double)(cells * samples));
    ant_result_real("max", peak);
    ant_result_integer("steps", steps);
    return !ant_atomic_load(&audit.wrong) && isfinite(sum);
}
