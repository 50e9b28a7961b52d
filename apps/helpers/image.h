/* A grey image in, and one of the same size out: what the image apps' descriptions share. */
#ifndef APPS_HELPERS_IMAGE_H
#define APPS_HELPERS_IMAGE_H

#include <antler/app.h>

#define IMAGE_LONGEST_SIDE (1 << 20)

struct image_job {
    int64_t width, height, seed;
    uint8_t *in, *out; /* in DRAM, row by row */
};

/* `sides` gives the width and the height in each class. */
/* clang-format off */
#define IMAGE_SIDE_PARAMETER(job, side, sides) \
    {#side, "in pixels", sides, .integer = &(job).side, .min = 1, .max = IMAGE_LONGEST_SIDE, \
     .from_input = true}
/* clang-format on */

/* The fields of a struct stencil that takes `in` to `out`. */
#define IMAGE_STENCIL(job)                                                                         \
    .in = (job).in, .out = (job).out, .width = (size_t)(job).width,                                \
    .height = (size_t)(job).height, .cell_size = 1

/* For an app's `read`, `plan` and `setup`. The last names `out` as the output. */
void image_read(struct image_job *job);
uint64_t image_plan(const struct image_job *job);
void image_setup(struct image_job *job);

static inline size_t image_pixels(const struct image_job *job) {
    return (size_t)job->width * (size_t)job->height;
}

static inline ant_array_t image_array(const struct image_job *job, uint8_t *pixels) {
    return (ant_array_t){ANT_U8, (size_t)job->height, (size_t)job->width, pixels};
}

#endif
