#include "apps/helpers/image.h"

#include "apps/helpers/share.h"

enum { DRAWS_PER_TASK = 512 };

void image_read(struct image_job *job) {
    const ant_array_t *image = ant_app_input(0, ANT_U8);
    if (!image->rows || !image->columns || larger(image->rows, image->columns) > IMAGE_LONGEST_SIDE)
        ant_app_refuse("an image's sides must be of 1 to %d pixels", IMAGE_LONGEST_SIDE);
    job->width = (int64_t)image->columns;
    job->height = (int64_t)image->rows;
}

uint64_t image_plan(const struct image_job *job) {
    return (uint64_t)job->width * (uint64_t)job->height * (ant_app_input(0, ANT_U8) ? 1 : 2);
}

/* Each draw is eight pixels, lowest byte first. */
static void generate(void *argument, size_t task) {
    const struct image_job *job = argument;
    uint64_t *draws = (uint64_t *)job->in;
    uint64_t seed = (uint64_t)job->seed;
    size_t end = smaller((task + 1) * DRAWS_PER_TASK, divide_up(image_pixels(job), 8));
    for (size_t i = task * DRAWS_PER_TASK; i < end; i++)
        draws[i] = ant_random(seed, i);
}

void image_setup(struct image_job *job) {
    const ant_array_t *given = ant_app_input(0, ANT_U8);
    size_t draws = divide_up(image_pixels(job), 8);
    job->in = given ? given->data : ant_app_alloc(draws, sizeof(uint64_t));
    job->out = ant_app_alloc(image_pixels(job), 1);
    if (!given)
        ant_fork(ANT_ALL_CLUSTERS, generate, job, divide_up(draws, DRAWS_PER_TASK));
    ant_app_output(image_array(job, job->out));
}
