#include "apps/rodinia/srad/srad.h"

#define SIDES "24 512 1024 2048 4096 8192"

static struct srad job;

static const ant_parameter_t parameters[] = {
    IMAGE_SIDE_PARAMETER(job.image, width, SIDES),
    IMAGE_SIDE_PARAMETER(job.image, height, SIDES),
    {"steps", "of diffusion", "2 4 10", .integer = &job.steps, .min = 1, .max = 1000},
    ANT_SEED_PARAMETER(job.image.seed),
    {0},
};

static void read(void) {
    image_read(&job.image);
}

static uint64_t plan(void) {
    enum { GRIDS = 4 }; /* two are the check's */
    uint64_t pixels = (uint64_t)job.image.width * (uint64_t)job.image.height;
    return image_plan(&job.image) + GRIDS * pixels * sizeof(double) + 2 * sizeof *job.tables;
}

static void setup(void) {
    image_setup(&job.image);
    job.j = ant_app_alloc(image_pixels(&job.image), sizeof(double));
    job.spare = ant_app_alloc(image_pixels(&job.image), sizeof(double));
    job.tables = ant_app_alloc(1, sizeof *job.tables);
    srad_make_tables(job.tables);
}

static void run(void) {
    srad_run(&job);
}

static bool check(void) {
    return srad_check(&job);
}

ANT_APP(srad, .summary = "speckle-reducing anisotropic diffusion, a stencil and a reduction",
        .check_summary = "every pixel, against the equations as they are written",
        .parameters = parameters, .input = "image", .output = "image", .read = read, .plan = plan,
        .setup = setup, .run = run, .check = check);
