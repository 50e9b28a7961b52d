#include "apps/cap/gf/gf.h"

#include <math.h>

#define SIDES "64 2048 4096 8192 16384 32768"

static struct gf job;

static const ant_parameter_t parameters[] = {
    IMAGE_SIDE_PARAMETER(job.image, width, SIDES),
    IMAGE_SIDE_PARAMETER(job.image, height, SIDES),
    {"mask", "the side of the filter, odd", "7 7 7 11 11 15", .integer = &job.mask, .min = 1,
     .max = GF_LARGEST_MASK},
    ANT_SEED_PARAMETER(job.image.seed),
    {0},
};

static void read(void) {
    image_read(&job.image);
}

static uint64_t plan(void) {
    if (job.mask % 2 == 0)
        ant_app_refuse("mask=%d: it must be odd", (int)job.mask);
    return image_plan(&job.image) + (uint64_t)(job.mask * job.mask) +
           gf_check_bytes((size_t)job.mask);
}

static void setup(void) {
    int mask = (int)job.mask;
    uint8_t *weight = job.weights = ant_app_alloc(mask, mask);
    for (int dy = -mask / 2; dy <= mask / 2; dy++)
        for (int dx = -mask / 2; dx <= mask / 2; dx++)
            *weight++ = (uint8_t)lround(255 * exp(-8.0 * (dx * dx + dy * dy) / (mask * mask)));
    image_setup(&job.image);
}

static void run(void) {
    gf_run(&job);
}

static bool check(void) {
    return gf_check(&job);
}

ANT_APP(gf, .summary = "a Gaussian filter, a stencil",
        .check_summary = "every pixel against the definition", .parameters = parameters,
        .input = "image", .output = "image", .read = read, .plan = plan, .setup = setup, .run = run,
        .check = check);
