/* Takes all the steps again, a row at a time, and expects the same bits. */
#include <math.h>

#include "apps/parboil/stencil/jacobi.h"

struct checker {
    struct jacobi_step step;
    const float *got;
    double *sums;
    ant_atomic_t wrong;
};

static bool is_within(size_t at, size_t length) {
    return at > 0 && at + 1 < length;
}

static void step_row(void *argument, size_t row) {
    const struct jacobi_step step = ((struct checker *)argument)->step;
    size_t line = step.rule.width, plane = line * step.rule.height;
    bool inside = is_within(row % step.rule.height, step.rule.height) &&
                  is_within(row / step.rule.height, step.rule.depth);
    const float *old = step.from;
    for (size_t x = 0, i = row * line; x < line; x++, i++) {
        float value = old[i];
        if (inside && is_within(x, line)) {
            float sum = old[i - plane] + old[i - line] + old[i - 1];
            sum = sum + old[i + 1] + old[i + line] + old[i + plane];
            value = fmaf(step.rule.beta, sum, step.rule.alpha * value);
        }
        step.to[i] = value;
    }
}

static void compare_row(void *argument, size_t row) {
    struct checker *checker = argument;
    size_t width = checker->step.rule.width;
    const float *wanted = checker->step.from + row * width, *got = checker->got + row * width;
    double sum = 0;
    bool right = true;
    for (size_t x = 0; x < width; x++) {
        right &= got[x] == wanted[x];
        sum += got[x];
    }
    checker->sums[row] = sum;
    if (!right)
        ant_atomic_add(&checker->wrong, 1);
}

bool jacobi_check(const struct jacobi_step *all, size_t steps, float *spare) {
    size_t rows = all->rule.height * all->rule.depth;
    float *grids[] = {ant_app_alloc(rows, all->rule.width * sizeof(float)), spare};
    struct checker checker = {*all, all->to, .sums = ant_app_alloc(rows, sizeof(double))};
    for (size_t i = 0; i < steps; i++) {
        checker.step.to = grids[i % 2];
        ant_fork(ANT_ALL_CLUSTERS, step_row, &checker, rows);
        checker.step.from = checker.step.to;
    }
    ant_fork(ANT_ALL_CLUSTERS, compare_row, &checker, rows);

    double sum = 0;
    for (size_t row = 0; row < rows; row++)
        sum += checker.sums[row];
    ant_result_real("sum", sum);
    return ant_atomic_load(&checker.wrong) == 0;
}
