/* Trains a network of logistic units, with one hidden layer, on one example. */
#ifndef APPS_RODINIA_BACKPROP_H
#define APPS_RODINIA_BACKPROP_H

#include <antler/app.h>

#define BACKPROP_RATE 0.3F
#define BACKPROP_MOMENTUM 0.3F
#define BACKPROP_TARGET 0.1

/* The first layer is in single precision. A hidden unit sums each group of inputs in that, and the
 * groups in double, so that their order hardly matters. */
enum { BACKPROP_HIDDEN = 16, BACKPROP_GROUP = 16 };

/* Each has a row for each input, with a column for each hidden unit. */
struct backprop_layer {
    float *weights, *changes; /* the last step's */
};

/* What is small enough for each cluster to have its own. */
struct backprop_top {
    double weights[1 + BACKPROP_HIDDEN]; /* of the output unit; the first is its bias */
    double error_before, error_after;
};

/* The arrays are in DRAM. Input 0 is 1, for the biases, and zeros fill the last group. */
struct backprop {
    size_t groups, steps;
    float *inputs;
    struct backprop_layer first, trained;
    struct backprop_top first_top, trained_top;
};

void backprop_run(struct backprop *job);
bool backprop_check(const struct backprop *job);

#endif
