/* Trains the network again, with a task for each hidden unit. */
#include <math.h>

#include "apps/helpers/reduce.h"
#include "apps/rodinia/backprop/backprop.h"

#define TOLERANCE 1e-5

enum { HIDDEN = BACKPROP_HIDDEN };

struct unit {
    float *weights, *changes;
    double output, delta;
    double top_weight, top_change; /* of the output unit */
};

struct checker {
    const struct backprop *job;
    size_t inputs;
    struct unit units[1 + HIDDEN]; /* the last only stands for the output unit's bias */
};

static void activate(const struct checker *checker, struct unit *unit) {
    const float *x = checker->job->inputs;
    double total = 0;
    for (size_t first = 0; first < checker->inputs; first += BACKPROP_GROUP) {
        float part = 0;
        for (size_t i = first; i < first + BACKPROP_GROUP; i++)
            part = fmaf(unit->weights[i], x[i], part);
        total += part;
    }
    unit->output = 1 / (1 + exp(-total));
}

static void start_unit(void *argument, size_t j) {
    struct checker *checker = argument;
    struct unit *unit = &checker->units[j];
    for (size_t i = 0; i < checker->inputs; i++) {
        unit->weights[i] = checker->job->first.weights[i * HIDDEN + j];
        unit->changes[i] = checker->job->first.changes[i * HIDDEN + j];
    }
    activate(checker, unit);
}

static void train_unit(void *argument, size_t j) {
    struct checker *checker = argument;
    struct unit *unit = &checker->units[j];
    float step = (float)(BACKPROP_RATE * unit->delta);
    for (size_t i = 0; i < checker->inputs; i++) {
        unit->changes[i] =
            fmaf(step, checker->job->inputs[i], BACKPROP_MOMENTUM * unit->changes[i]);
        unit->weights[i] += unit->changes[i];
    }
    activate(checker, unit);
}

static double answer(const struct checker *checker) {
    double total = 0;
    for (const struct unit *unit = checker->units; unit <= checker->units + HIDDEN; unit++)
        total += unit->top_weight * unit->output;
    return 1 / (1 + exp(-total));
}

static void train(struct checker *checker) {
    double output = answer(checker);
    double delta = output * (1 - output) * (BACKPROP_TARGET - output);
    for (struct unit *unit = checker->units; unit <= checker->units + HIDDEN; unit++) {
        unit->delta = unit->output * (1 - unit->output) * delta * unit->top_weight;
        unit->top_change =
            BACKPROP_RATE * delta * unit->output + BACKPROP_MOMENTUM * unit->top_change;
        unit->top_weight += unit->top_change;
    }
    ant_fork(ANT_ALL_CLUSTERS, train_unit, checker, HIDDEN);
}

static bool is_near(double got, double wanted, double size) {
    return fabs(got - wanted) <= TOLERANCE * size;
}

static struct totals count_wrong(const void *context, size_t j) {
    const struct checker *checker = context;
    const struct backprop *job = checker->job;
    const struct unit *unit = &checker->units[j];
    size_t wrong = 0;
    for (size_t i = 0, at = j; i < checker->inputs; i++, at += HIDDEN) {
        float size = fabsf(unit->weights[i]) + fabsf(unit->changes[i]);
        wrong += !is_near(job->trained.weights[at], unit->weights[i], size);
        wrong += !is_near(job->trained.changes[at], unit->changes[i], size);
    }
    return (struct totals){.sum = (double)wrong};
}

bool backprop_check(const struct backprop *job) {
    const struct backprop_top *got = &job->trained_top;
    struct checker checker = {job, .inputs = job->groups * BACKPROP_GROUP};
    for (size_t j = 0; j < HIDDEN; j++)
        checker.units[j] = (struct unit){ant_app_alloc(checker.inputs, sizeof(float)),
                                         ant_app_alloc(checker.inputs, sizeof(float)),
                                         .top_weight = job->first_top.weights[1 + j]};
    checker.units[HIDDEN] = (struct unit){.output = 1, .top_weight = job->first_top.weights[0]};
    ant_fork(ANT_ALL_CLUSTERS, start_unit, &checker, HIDDEN);

    bool right = is_near(got->error_before, fabs(BACKPROP_TARGET - answer(&checker)), 1);
    for (size_t step = 0; step < job->steps; step++)
        train(&checker);
    right &= is_near(got->error_after, fabs(BACKPROP_TARGET - answer(&checker)), 1);
    for (size_t j = 0; j <= HIDDEN; j++)
        right &= is_near(got->weights[(j + 1) % (1 + HIDDEN)], checker.units[j].top_weight, 1);

    ant_result_real("error_before", got->error_before);
    ant_result_real("error_after", got->error_after);
    return right && parallel_reduce(count_wrong, &checker, HIDDEN).sum == 0;
}
