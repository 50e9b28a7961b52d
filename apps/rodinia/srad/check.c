/* Takes all the steps again, by the equations as they are written. */
#include <math.h>

#include "apps/helpers/reduce.h"
#include "apps/rodinia/srad/srad.h"

#define TOLERANCE 1e-7 /* in J, where a grey level is 0.004 or more */

struct checker {
    const struct srad *job;
    size_t width, height;
    double *exps; /* of each grey */
    double *j, *c, *new;
    double mean, variance;
};

struct differences {
    double north, south, west, east;
};

static inline struct differences around(const struct checker *checker, size_t y, size_t x) {
    const double *j = checker->j + y * checker->width + x;
    return (struct differences){y > 0 ? *(j - checker->width) - *j : 0,
                                y + 1 < checker->height ? j[checker->width] - *j : 0,
                                x > 0 ? j[-1] - *j : 0, x + 1 < checker->width ? j[1] - *j : 0};
}

static void start_row(void *argument, size_t y) {
    const struct checker *checker = argument;
    for (size_t i = y * checker->width; i < (y + 1) * checker->width; i++)
        checker->j[i] = checker->exps[checker->job->image.in[i]];
}

static struct totals sum_row(const void *context, size_t y) {
    const struct checker *checker = context;
    struct totals row = {0};
    for (size_t i = y * checker->width; i < (y + 1) * checker->width; i++)
        row.sum += checker->j[i] - checker->j[0];
    return row;
}

static struct totals square_row(const void *context, size_t y) {
    const struct checker *checker = context;
    struct totals row = {0};
    for (size_t i = y * checker->width; i < (y + 1) * checker->width; i++)
        row.sum += (checker->j[i] - checker->mean) * (checker->j[i] - checker->mean);
    return row;
}

static void measure(struct checker *checker) {
    double pixels = (double)(checker->width * checker->height);
    checker->mean = checker->j[0] + parallel_reduce(sum_row, checker, checker->height).sum / pixels;
    checker->variance = parallel_reduce(square_row, checker, checker->height).sum / pixels;
}

static void coefficient_row(void *argument, size_t y) {
    const struct checker checker = *(const struct checker *)argument;
    double q0 = checker.variance / (checker.mean * checker.mean);
    for (size_t x = 0, i = y * checker.width; x < checker.width; x++, i++) {
        struct differences d = around(&checker, y, x);
        double j = checker.j[i];
        double g =
            (d.north * d.north + d.south * d.south + d.west * d.west + d.east * d.east) / (j * j);
        double l = (d.north + d.south + d.west + d.east) / j;
        double q = (g / 2 - l * l / 16) / ((1 + l / 4) * (1 + l / 4));
        checker.c[i] = q <= q0 ? 1 : 1 / (1 + (q - q0) / (q0 * (1 + q0)));
    }
}

static void update_row(void *argument, size_t y) {
    const struct checker checker = *(const struct checker *)argument;
    const double *c = checker.c;
    for (size_t x = 0, i = y * checker.width; x < checker.width; x++, i++) {
        struct differences d = around(&checker, y, x);
        double south = c[y + 1 < checker.height ? i + checker.width : i];
        double east = c[x + 1 < checker.width ? i + 1 : i];
        checker.new[i] =
            checker.j[i] +
            0.5 / 4 * (c[i] * d.north + south * d.south + c[i] * d.west + east * d.east);
    }
}

/* How far J is from the kernel's, or from the values that round to the output's grey. */
static struct totals error_of_row(const void *context, size_t y) {
    const struct checker *checker = context;
    double up = exp(0.5 / 255), down = 1 / up;
    struct totals error = {0};
    for (size_t i = y * checker->width; i < (y + 1) * checker->width; i++) {
        double j = checker->j[i], shown = checker->exps[checker->job->image.out[i]];
        error.max = max_or_nan(error.max, fabs(checker->job->j[i] - j));
        error.max = max_or_nan(error.max, j > shown ? j - shown * up : shown * down - j);
    }
    return error;
}

bool srad_check(const struct srad *job) {
    size_t pixels = image_pixels(&job->image);
    struct checker checker = {job,
                              (size_t)job->image.width,
                              (size_t)job->image.height,
                              .exps = ant_app_alloc(SRAD_GREYS, sizeof(double)),
                              .j = ant_app_alloc(pixels, sizeof(double)),
                              .c = ant_app_alloc(pixels, sizeof(double)),
                              .new = job->spare};
    for (int grey = 0; grey < SRAD_GREYS; grey++)
        checker.exps[grey] = exp(grey / 255.0);
    ant_fork(ANT_ALL_CLUSTERS, start_row, &checker, checker.height);
    for (int64_t step = 0; step < job->steps; step++) {
        measure(&checker);
        ant_fork(ANT_ALL_CLUSTERS, coefficient_row, &checker, checker.height);
        ant_fork(ANT_ALL_CLUSTERS, update_row, &checker, checker.height);
        double *old = checker.j;
        checker.j = checker.new;
        checker.new = old;
    }
    double error = parallel_reduce(error_of_row, &checker, checker.height).max;

    checker.j = job->j;
    measure(&checker);
    ant_result_real("mean", checker.mean);
    ant_result_real("variance", checker.variance);
    ant_result_crc32("crc32", job->image.out, pixels);
    return error <= TOLERANCE;
}
