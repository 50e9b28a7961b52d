/* Advances every stored state by a millisecond, with the equations as published, and compares it
 * with the next.
 *
 * The method is Rush and Larsen's, of second order: it solves each gate's equation exactly for the
 * voltage in the middle of a step, and so stays stable in long steps. One step is enough for most
 * milliseconds. The steps are halved until the states agree, or are known to differ. */
#include "apps/rodinia/myocyte/myocyte.h"

#include <math.h>

#include "apps/helpers/reduce.h"

enum { GATES = 6, MAX_STEPS = 4096 };

/* That of the voltage grows with how far it moves, since an upstroke magnifies rounding errors. */
#define MIN_VOLTAGE_TOLERANCE 0.002
#define MAX_VOLTAGE_TOLERANCE 0.05
#define TOLERANCE_PER_MV 0.01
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

static double exp_of(double factor, double x) {
    return factor == 0 ? 1 : exp(factor * x);
}

static double rate_at(const struct rate *rate, double v) {
    double x = v + rate->c;
    double under = exp_of(rate->e, x) + rate->f;
    return under == 0 ? rate->d / rate->e : (rate->a * exp_of(rate->b, x) + rate->d * x) / under;
}

/* Takes `from` on by `time`, with the currents and rates of the state `y`. */
static void advance(const struct myocyte_cell *cell, double stimulus, const double *from,
                    const double *y, double time, double *to) {
    static const struct rate rectifier = {0, 0, 23, -0.2, -0.04, -1};
    double v = y[MYO_V];
    double sodium = (4 * y[MYO_M] * y[MYO_M] * y[MYO_M] * y[MYO_H] * y[MYO_J] + 0.003) * (v - 50);
    double slow = 0.09 * y[MYO_D] * y[MYO_F] * (v + 82.3 + 13.0287 * log(y[MYO_CA] * 1e-6));
    double k1 = 4 * (exp(0.04 * (v + 85)) - 1) / (exp(0.08 * (v + 53)) + exp(0.04 * (v + 53)));
    k1 = 0.35 * (k1 + rate_at(&rectifier, v));
    double x1 = y[MYO_X1] * 0.8 * (exp(0.04 * (v + 77)) - 1) / exp(0.04 * (v + 35));

    double current = cell->sodium * sodium + cell->slow * slow + cell->k1 * k1 + cell->x1 * x1;
    to[MYO_V] = from[MYO_V] + time * (stimulus - current);
    to[MYO_CA] = from[MYO_CA] + time * (-0.1 * cell->slow * slow + 0.07 * (0.1 - y[MYO_CA]));
    for (size_t gate = 0; gate < GATES; gate++) {
        double opening = rate_at(&rates[gate][0], v);
        double both = opening + rate_at(&rates[gate][1], v);
        double steady = opening / both;
        to[MYO_M + gate] = steady + (from[MYO_M + gate] - steady) * exp(-both * time);
    }
}

static double stored(const struct myocyte *job, size_t sample, size_t state) {
    return state == MYO_V ? job->voltages[sample] : job->others[sample][state - 1];
}

/* Computes the state of a sample from the one before, and returns how far the voltage has moved. */
static double integrate(const struct myocyte *job, size_t sample, size_t steps, double *y) {
    static const double at_rest[MYOCYTE_STATES] = MYOCYTE_AT_REST;
    size_t samples = (size_t)job->ms + 1;
    size_t ms = sample % samples;
    const struct myocyte_cell *cell = &job->factors[sample / samples];
    double stimulus = ms % 1000 == 2 || ms % 1000 == 3 ? 25 : 0; /* from 1 to 3 ms of a second */
    double moved = 0;

    for (size_t i = 0; i < MYOCYTE_STATES; i++)
        y[i] = ms > 1 ? stored(job, sample - 1, i) : at_rest[i];
    for (size_t step = 0; ms && step < steps; step++) {
        double middle[MYOCYTE_STATES];
        double before = y[MYO_V];
        advance(cell, stimulus, y, y, 0.5 / (double)steps, middle);
        advance(cell, stimulus, y, middle, 1 / (double)steps, y);
        moved += fabs(y[MYO_V] - before);
    }
    return moved;
}

static bool sample_is_right(const void *job, size_t sample) {
    double coarse[MYOCYTE_STATES] = {0};
    for (size_t steps = 1; steps <= MAX_STEPS; steps *= 2) {
        double fine[MYOCYTE_STATES];
        double moved = integrate(job, sample, steps, fine);
        double tolerance =
            fmin(MIN_VOLTAGE_TOLERANCE + TOLERANCE_PER_MV * moved, MAX_VOLTAGE_TOLERANCE);
        bool agrees = true;
        for (size_t i = 0; i < MYOCYTE_STATES; i++) {
            /* Richardson's extrapolation. */
            double wanted = steps > 1 ? fine[i] + (fine[i] - coarse[i]) / 3 : fine[i];
            agrees &=
                fabs(wanted - stored(job, sample, i)) <= (i == MYO_V ? tolerance : OTHER_TOLERANCE);
            coarse[i] = fine[i];
        }
        if (agrees)
            return true;
    }
    return false;
}

bool myocyte_check(const struct myocyte *job) {
    size_t cells = (size_t)job->cells;
    size_t samples = (size_t)job->ms + 1;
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
    return parallel_all(sample_is_right, job, cells * samples);
}
