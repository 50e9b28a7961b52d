#include <math.h>

#include "apps/helpers/random.h"
#include "apps/helpers/share.h"
#include "apps/rodinia/backprop/backprop.h"

enum { HIDDEN = BACKPROP_HIDDEN, GROUP = BACKPROP_GROUP, DRAWS_PER_ROW = 1 + HIDDEN };

static int64_t inputs, steps, seed;
static struct backprop job;

static const ant_parameter_t parameters[] = {
    {"n", "input units", "100 16384 32768 65536 1048576 4194304", .integer = &inputs, .min = 1,
     .max = 1 << 24},
    {"steps", "of training", "2 1", .integer = &steps, .min = 1, .max = 1000},
    ANT_SEED_PARAMETER(seed),
    {0},
};

static uint64_t plan(void) {
    enum { MATRICES = 6 }; /* two are the check's */
    return (uint64_t)(inputs + GROUP) * (1 + MATRICES * HIDDEN) * sizeof(float);
}

/* Centred, and scaled so that a unit's sum stays near 0, where it can learn. */
static float first_weight(size_t draw, float scale) {
    return (2 * random_float(seed, draw) - 1) * scale;
}

/* The output unit has the first draws. Then each input has one, and one for each of its weights. */
static void generate_group(void *unused, size_t group) {
    (void)unused;
    float scale = 1 / sqrtf((float)(inputs + 1));
    for (size_t i = group * GROUP; i < (group + 1) * GROUP; i++) {
        size_t draw = (i + 1) * DRAWS_PER_ROW;
        bool real = i <= (size_t)inputs;
        job.inputs[i] = i == 0 ? 1 : real ? random_float(seed, draw) : 0;
        for (size_t j = 0; j < HIDDEN; j++) {
            job.first.weights[i * HIDDEN + j] = real ? first_weight(draw + 1 + j, scale) : 0;
            job.first.changes[i * HIDDEN + j] = 0;
        }
    }
}

static struct backprop_layer new_layer(void) {
    return (struct backprop_layer){ant_app_alloc(job.groups, sizeof(float[GROUP][HIDDEN])),
                                   ant_app_alloc(job.groups, sizeof(float[GROUP][HIDDEN]))};
}

static void setup(void) {
    job.groups = divide_up((size_t)inputs + 1, GROUP);
    job.steps = (size_t)steps;
    job.inputs = ant_app_alloc(job.groups, sizeof(float[GROUP]));
    job.first = new_layer();
    job.trained = new_layer();
    for (size_t j = 0; j <= HIDDEN; j++)
        job.first_top.weights[j] = first_weight(j, 1 / sqrtf(1 + HIDDEN));
    ant_fork(ANT_ALL_CLUSTERS, generate_group, NULL, job.groups);
    ant_app_output((ant_array_t){ANT_F32, (size_t)inputs + 1, HIDDEN, job.trained.weights});
    ant_app_output((ant_array_t){ANT_F64, 1 + HIDDEN, 1, job.trained_top.weights});
}

static void run(void) {
    backprop_run(&job);
}

static bool check(void) {
    return backprop_check(&job);
}

ANT_APP(backprop, .summary = "a neural network's training by back-propagation",
        .check_summary = "every weight and both errors, against a plain version",
        .parameters = parameters, .output = "network", .plan = plan, .setup = setup, .run = run,
        .check = check);
