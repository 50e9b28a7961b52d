/* Takes all the steps again, by the equations as they are written. */
#include <math.h>

#include "apps/helpers/tally.h"
#include "apps/rodinia/srad/srad.h"

#define TOLERANCE 1e-7 /* in J, where a grey level is 0.004 or more */

struct audit {
    const struct srad *job;
    size_t width, height;
    double *exps; /* of each grey */
    double *j, *c, *new;
    double mean, variance;
};

struct differences {
    double north, south, west, east;
};

static inline struct differences around(const struct audit *audit, size_t y, size_t x) {
    const double *j = audit->j + y * audit->width + x;
    return (struct differences){y > 0 ? *(j - audit->width) - *j : 0,
                                y + 1 < audit->height ? j[audit->width] - *j : 0,
                                x > 0 ? j[-1] - *j : 0, x + 1 < audit->width ? j[1] - *j : 0};
}

static void start_row(void *argument, size_t y) {
    const struct audit *audit = argument;
    for (size_t i = y * audit->width; i < (y + 1) * audit->width; i++)
        audit->j[i] = audit->exps[audit->job->image.in[i]];
}

static struct tally sum_row(const void *context, size_t y) {
    const struct audit *audit = context;
    struct tally row = {0};
    for (size_t i = y * audit->width; i < (y + 1) * audit->width; i++)
        row.sum += audit->j[i] - audit->j[0];
    return row;
}

static struct tally square_row(const void *context, size_t y) {
    const struct audit *audit = context;
    struct tally row = {0};
    for (size_t i = y * audit->width; i < (y + 1) * audit->width; i++)
        row.sum += (audit->j[i] - audit->mean) * (audit->j[i] - audit->mean);
    return row;
}

static void measure(struct audit *audit) {
    double pixels = (double)(audit->width * audit->height);
    audit->mean = audit->j[0] + tally_all(sum_row, audit, audit->height).sum / pixels;
    audit->variance = tally_all(square_row, audit, audit->height).sum / pixels;
}

static void coefficient_row(void *argument, size_t y) {
    const struct audit audit = *(const struct audit *)argument;
    double q0 = audit.variance / (audit.mean * audit.mean);
    for (size_t x = 0, i = y * audit.width; x < audit.width; x++, i++) {
        struct differences d = around(&audit, y, x);
        double j = audit.j[i];
        double g =
            (d.north * d.north + d.south * d.south + d.west * d.west + d.east * d.east) / (j * j);
        double l = (d.north + d.south + d.west + d.east) / j;
        double q = (g / 2 - l * l / 16) / ((1 + l / 4) * (1 + l / 4));
        audit.c[i] = q <= q0 ? 1 : 1 / (1 + (q - q0) / (q0 * (1 + q0)));
    }
}

static void update_row(void *argument, size_t y) {
    const struct audit audit = *(const struct audit *)argument;
    const double *c = audit.c;
    for (size_t x = 0, i = y * audit.width; x < audit.width; x++, i++) {
        struct differences d = around(&audit, y, x);
        double south = c[y + 1 < audit.height ? i + audit.width : i];
        double east = c[x + 1 < audit.width ? i + 1 : i];
        audit.new[i] = audit.j[i] +
                       0.5 / 4 * (c[i] * d.north + south * d.south + c[i] * d.west + east * d.east);
    }
}

/* How far J is from the kernel's, or from the values that round to the output's grey. */
static struct tally error_of_row(const void *context, size_t y) {
    const struct audit *audit = context;
    double up = exp(0.5 / 255), down = 1 / up;
    struct tally error = {0};
    for (size_t i = y * audit->width; i < (y + 1) * audit->width; i++) {
        double j = audit->j[i], shown = audit->exps[audit->job->image.out[i]];
        error.most = greater(error.most, fabs(audit->job->j[i] - j));
        error.most = greater(error.most, j > shown ? j - shown * up : shown * down - j);
    }
    return error;
}

bool srad_check(const struct srad *job) {
    size_t pixels = image_pixels(&job->image);
    struct audit audit = {job,
                          (size_t)job->image.width,
                          (size_t)job->image.height,
                          .exps = ant_app_alloc(SRAD_GREYS, sizeof(double)),
                          .j = ant_app_alloc(pixels, sizeof(double)),
                          .c = ant_app_alloc(pixels, sizeof(double)),
                          .new = job->spare};
    for (int grey = 0; grey < SRAD_GREYS; grey++)
        audit.exps[grey] = exp(grey / 255.0);
    ant_fork(ANT_ALL_CLUSTERS, start_row, &audit, audit.height);
    for (int64_t step = 0; step < job->steps; step++) {
        measure(&audit);
        ant_fork(ANT_ALL_CLUSTERS, coefficient_row, &audit, audit.height);
        ant_fork(ANT_ALL_CLUSTERS, update_row, &audit, audit.height);
        double *old = audit.j;
        audit.j = audit.new;
        audit.new = old;
    }
    double error = tally_all(error_of_row, &audit, audit.height).most;

    audit.j = job->j;
    measure(&audit);
    ant_result_real("mean", audit.mean);
    ant_result_real("variance", audit.variance);
    ant_result_crc32("crc32", job->image.out, pixels);
    return error <= TOLERANCE;
}
