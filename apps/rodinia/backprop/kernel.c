/* Each cluster streams its share of the first layer through scratch: once for the hidden units'
 * sums, and then once a step, to adjust the weights and sum again. The sums are reduced across the
 * clusters, and each computes the output unit for itself. */
#include <math.h>
#include <string.h>

#include "apps/helpers/collective.h"
#include "apps/helpers/reader.h"
#include "apps/helpers/scratch.h"
#include "apps/rodinia/backprop/backprop.h"

enum { HIDDEN = BACKPROP_HIDDEN, GROUP = BACKPROP_GROUP, WEIGHTS = GROUP * HIDDEN };

/* A chunk has a group for each hart, or this many if there are fewer harts. It is small, for
 * nothing overlaps the first fetch or the last store. */
enum { MIN_GROUPS = 16 };

struct outbox {
    struct backprop_layer layer;
    ant_dma_t weights_dma, changes_dma;
};

struct cluster {
    struct backprop job;
    struct reader inputs, weights, changes; /* whose rows are groups */
    struct outbox outboxes[2];
    struct outbox *outbox; /* this chunk's, or NULL if the pass only sums */

    double (*sums)[HIDDEN]; /* each hart's */
    double hidden[HIDDEN];  /* the units' sums, and then their outputs */
    float rates[HIDDEN];    /* the rate times each unit's delta */
    struct backprop_top top;
    double top_changes[1 + HIDDEN];
};

/* A group's inputs stay in registers while the units go by. */
static inline __attribute__((always_inline)) void
pass_group(const struct cluster *cluster, size_t group, double *sums, bool adjust) {
    const float *weights = (const float *)cluster->weights.chunk + group * WEIGHTS;
    const float *changes = adjust ? (const float *)cluster->changes.chunk + group * WEIGHTS : NULL;
    float *new_weights = adjust ? cluster->outbox->layer.weights + group * WEIGHTS : NULL;
    float *new_changes = adjust ? cluster->outbox->layer.changes + group * WEIGHTS : NULL;
    float x[GROUP];
#pragma GCC unroll 16
    for (size_t i = 0; i < GROUP; i++)
        x[i] = ((const float *)cluster->inputs.chunk)[group * GROUP + i];

    for (size_t j = 0; j < HIDDEN; j++) {
        float sum = 0, pull = cluster->rates[j];
#pragma GCC unroll 16
        for (size_t i = 0; i < GROUP; i++) {
            size_t at = i * HIDDEN + j;
            float weight = weights[at];
            if (adjust) {
                float change = __builtin_fmaf(pull, x[i], BACKPROP_MOMENTUM * changes[at]);
                new_changes[at] = change;
                new_weights[at] = weight += change;
            }
            sum = __builtin_fmaf(weight, x[i], sum);
        }
        sums[j] += sum;
    }
}

static void pass_chunk(void *argument) {
    const struct cluster *cluster = argument;
    struct range groups = hart_share(extent_of(cluster->inputs.now));
    double *sums = cluster->sums[ant_hart_in_cluster()];
    for (size_t group = groups.first; group < groups.end; group++)
        if (cluster->outbox)
            pass_group(cluster, group, sums, true);
        else
            pass_group(cluster, group, sums, false);
}

static void wait_for(struct outbox *outbox) {
    ant_dma_wait(&outbox->weights_dma);
    ant_dma_wait(&outbox->changes_dma);
}

static void sum_layer(struct cluster *cluster) {
    reader_start(&cluster->inputs);
    reader_start(&cluster->weights);
    while (reader_next(&cluster->inputs) && reader_next(&cluster->weights))
        ant_on_cluster(pass_chunk, cluster);
}

static void adjust_layer(struct cluster *cluster) {
    struct backprop_layer trained = cluster->job.trained;
    reader_start(&cluster->inputs);
    reader_start(&cluster->weights);
    reader_start(&cluster->changes);
    for (unsigned turn = 0; reader_next(&cluster->inputs); turn ^= 1) {
        struct outbox *outbox = cluster->outbox = &cluster->outboxes[turn];
        reader_next(&cluster->weights);
        reader_next(&cluster->changes);
        wait_for(outbox);
        ant_on_cluster(pass_chunk, cluster);

        size_t at = cluster->inputs.now.first * WEIGHTS;
        size_t size = extent_of(cluster->inputs.now) * sizeof(float[WEIGHTS]);
        ant_dma_start(&outbox->weights_dma, trained.weights + at, outbox->layer.weights, size);
        ant_dma_start(&outbox->changes_dma, trained.changes + at, outbox->layer.changes, size);
    }
    cluster->weights.from = trained.weights;
    cluster->changes.from = trained.changes;
}

static double logistic(double x) {
    return 1 / (1 + exp(-x));
}

/* Takes the harts' sums, and leaves them at zero. */
static void collect(void *argument) {
    struct cluster *cluster = argument;
    struct range units = hart_share(HIDDEN);
    size_t harts = ant_cluster_harts(ant_cluster());
    for (size_t j = units.first; j < units.end; j++) {
        double sum = 0;
        for (size_t hart = 0; hart < harts; hart++) {
            sum += cluster->sums[hart][j];
            cluster->sums[hart][j] = 0;
        }
        cluster->hidden[j] = sum;
    }
}

static void activate(void *argument) {
    struct cluster *cluster = argument;
    struct range units = hart_share(HIDDEN);
    for (size_t j = units.first; j < units.end; j++)
        cluster->hidden[j] = logistic(cluster->hidden[j]);
}

/* From the harts' sums to the network's output. */
static double finish_forward(struct cluster *cluster) {
    ant_on_cluster(collect, cluster);
    ant_reduce_all(cluster->hidden, HIDDEN, sizeof(double), add_doubles);
    ant_on_cluster(activate, cluster);
    double sum = cluster->top.weights[0];
    for (size_t j = 0; j < HIDDEN; j++)
        sum += cluster->top.weights[1 + j] * cluster->hidden[j];
    return logistic(sum);
}

static void propagate_back(struct cluster *cluster, double output) {
    double pull = BACKPROP_RATE * output * (1 - output) * (BACKPROP_TARGET - output);
    for (size_t j = 0; j <= HIDDEN; j++) {
        double unit = j ? cluster->hidden[j - 1] : 1;
        if (j)
            cluster->rates[j - 1] = (float)(unit * (1 - unit) * cluster->top.weights[j] * pull);
        cluster->top_changes[j] = pull * unit + BACKPROP_MOMENTUM * cluster->top_changes[j];
        cluster->top.weights[j] += cluster->top_changes[j];
    }
}

static void train(struct cluster *cluster) {
    cluster->top = cluster->job.first_top;
    sum_layer(cluster);
    double output = finish_forward(cluster);
    cluster->top.error_before = fabs(BACKPROP_TARGET - output);
    for (size_t step = 0; step < cluster->job.steps; step++) {
        propagate_back(cluster, output);
        adjust_layer(cluster);
        output = finish_forward(cluster);
        wait_for(&cluster->outboxes[0]);
        wait_for(&cluster->outboxes[1]);
    }
    cluster->top.error_after = fabs(BACKPROP_TARGET - output);
}

static struct reader open_reader(const float *from, size_t floats, struct range groups,
                                 size_t max) {
    struct reader reader = {
        .from = from, .row_size = floats * sizeof(float), .rows = groups, .max_rows = max};
    reader_open(&reader);
    return reader;
}

static void lead_cluster(void *argument) {
    struct backprop *job = argument;
    struct cluster cluster = {0};
    ant_dma_copy(&cluster.job, job, sizeof *job);
    size_t harts = ant_cluster_harts(ant_cluster());
    cluster.sums = scratch_or_dram(harts * sizeof *cluster.sums);
    memset(cluster.sums, 0, harts * sizeof *cluster.sums);

    /* A group is in two buffers of each reader and outbox. The ninth part is for all the rest. */
    size_t fitting = ant_heap_info(ANT_CLUSTER).available / (9 * sizeof(float[WEIGHTS]));
    size_t max = larger(1, smaller(fitting, round_up(MIN_GROUPS, harts)));
    struct range groups = cluster_share(cluster.job.groups, ant_cluster());
    cluster.inputs = open_reader(cluster.job.inputs, GROUP, groups, max);
    cluster.weights = open_reader(cluster.job.first.weights, WEIGHTS, groups, max);
    cluster.changes = open_reader(cluster.job.first.changes, WEIGHTS, groups, max);
    float *outgoing = scratch_or_dram(4 * max * sizeof(float[WEIGHTS]));
    for (size_t i = 0; i < 2; i++)
        cluster.outboxes[i].layer = (struct backprop_layer){outgoing + 2 * i * max * WEIGHTS,
                                                            outgoing + (2 * i + 1) * max * WEIGHTS};

    train(&cluster);
    if (ant_cluster() == 0)
        ant_dma_copy(&job->trained_top, &cluster.top, sizeof cluster.top);
    ant_free(outgoing);
    reader_close(&cluster.changes);
    reader_close(&cluster.weights);
    reader_close(&cluster.inputs);
    ant_free(cluster.sums);
}

void backprop_run(struct backprop *job) {
    ant_on_clusters(lead_cluster, job);
}
