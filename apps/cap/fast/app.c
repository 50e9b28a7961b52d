#include "apps/cap/fast/fast.h"

#define SIDES "64 2048 4096 8192 16384 24576"

static struct fast job;

static const ant_parameter_t parameters[] = {
    IMAGE_SIDE_PARAMETER(job.image, width, SIDES),
    IMAGE_SIDE_PARAMETER(job.image, height, SIDES),
    {"threshold", "by which the arc must differ from the pixel", "20", .integer = &job.threshold,
     .max = 255},
    {"arc", "neighbours in a row", "12", .integer = &job.arc, .min = 9, .max = FAST_RING},
    ANT_SEED_PARAMETER(job.image.seed),
    {0},
};

static void read(void) {
    image_read(&job.image);
}

static uint64_t plan(void) {
    return image_plan(&job.image);
}

static void setup(void) {
    image_setup(&job.image);
    ant_app_output(image_array(&job.image, job.image.in)); /* to draw the marks on */
}

static void run(void) {
    fast_run(&job);
}

static bool check(void) {
    return fast_check(&job);
}

ANT_APP(fast, .summary = "FAST corner detection, a stencil",
        .check_summary = "every pixel against a plain version", .parameters = parameters,
        .input = "image", .output = "marks", .read = read, .plan = plan, .setup = setup, .run = run,
        .check = check);
