#include <math.h>

#include "apps/micro/flops/flops.h"

enum { TURN = 64 };

/* Not a constant to the compiler, and so near 1 that no chain overflows. */
static const volatile double factor = 1 + 0x1.23456789abcdp-24;

struct trial {
    enum flops_kernel kernel;
    size_t turns;
    double factor;
};

static double values[ANT_MAX_HARTS];

static bool adds(enum flops_kernel kernel) {
    return kernel == FLOPS_MAD_1 || kernel == FLOPS_MAD_2;
}

static int chains_of(enum flops_kernel kernel) {
    return kernel == FLOPS_MUL_2 || kernel == FLOPS_MAD_2 ? 2 : 1;
}

static inline __attribute__((always_inline)) double chain(enum flops_kernel kernel, size_t turns,
                                                          double a) {
    double x[2] = {1, 2};
    for (; turns; turns--)
#pragma GCC unroll 64
        for (int i = 0; i < TURN; i++) {
            double *link = &x[i % chains_of(kernel)];
            *link = adds(kernel) ? fma(*link, a, a) : *link * a;
        }
    return chains_of(kernel) == 2 ? x[0] + x[1] : x[0];
}

static void compute(void *argument) {
    struct trial trial = *(struct trial *)argument;
    double value;
    if (trial.kernel == FLOPS_MUL_1)
        value = chain(FLOPS_MUL_1, trial.turns, trial.factor);
    else if (trial.kernel == FLOPS_MUL_2)
        value = chain(FLOPS_MUL_2, trial.turns, trial.factor);
    else if (trial.kernel == FLOPS_MAD_1)
        value = chain(FLOPS_MAD_1, trial.turns, trial.factor);
    else
        value = chain(FLOPS_MAD_2, trial.turns, trial.factor);
    values[ant_hart()] = value;
}

/* In closed form: a power, and for multiply-adds a geometric series. The power is kept less 1, or
 * the series would lose its digits. */
static double expected(const struct trial *trial) {
    int chains = chains_of(trial->kernel);
    double growth = 0;
    double square = trial->factor - 1;
    for (size_t links = trial->turns * TURN / (size_t)chains; links; links /= 2) {
        if (links % 2)
            growth += square + growth * square;
        square *= 2 + square;
    }
    double series = adds(trial->kernel) ? trial->factor * growth / (trial->factor - 1) : 0;
    return (chains == 2 ? 3 : 1) * (1 + growth) + chains * series;
}

double flops_measure(enum flops_kernel kernel, unsigned harts, size_t turns, ant_atomic_t *faults) {
    struct trial trial = {kernel, turns, factor};
    uint64_t cycles = time_harts(harts, compute, &trial);
    double right = expected(&trial);
    for (unsigned i = 0; i < harts; i++)
        if (!(fabs(values[i] - right) <= 1e-8 * right))
            ant_atomic_add(faults, 1);
    return (adds(kernel) ? 2.0 : 1.0) * TURN * (double)turns * harts / (double)cycles;
}
