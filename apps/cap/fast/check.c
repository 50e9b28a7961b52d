/* Checks every pixel against the definition, one at a time. */
#include "apps/cap/fast/fast.h"

#include "apps/helpers/share.h"

/* A block and its surroundings are copied to the stack, since rows of DRAM collide in the cache. */
enum { BLOCK = 32, SPAN = BLOCK + 2 * FAST_RADIUS };

struct checker {
    const struct fast *job;
    ant_atomic_t corners, wrong;
};

/* Bit i of `ring` is neighbour i. Each step doubles the length of the runs that a bit stands for.
 */
static inline bool has_run(uint32_t ring, int length) {
    ring |= ring << FAST_RING;
    ring &= ring >> 1;
    ring &= ring >> 2;
    ring &= ring >> 4;
    return ring & ring >> (length - 8);
}

static inline bool is_corner(const uint8_t *pixel, int threshold, int arc) {
    /* A quarter turn takes the ring's x to its y. */
    static const int sine[FAST_RING] = {0, 1, 2, 3, 3, 3, 2, 1, 0, -1, -2, -3, -3, -3, -2, -1};
    uint32_t brighter = 0;
    uint32_t darker = 0;
#pragma GCC unroll 16
    for (int i = 0; i < FAST_RING; i++) {
        int neighbour = pixel[sine[i] + sine[(i + 12) % FAST_RING] * SPAN];
        brighter |= (uint32_t)(neighbour > *pixel + threshold) << i;
        darker |= (uint32_t)(neighbour < *pixel - threshold) << i;
    }
    return has_run(brighter, arc) | has_run(darker, arc);
}

static void check_block(void *argument, size_t index) {
    struct checker *checker = argument;
    struct fast job = *checker->job;
    size_t width = (size_t)job.image.width;
    size_t height = (size_t)job.image.height;
    size_t left = index % divide_up(width, BLOCK) * BLOCK;
    size_t top = index / divide_up(width, BLOCK) * BLOCK;
    size_t first_x = left - smaller(left, FAST_RADIUS);
    size_t first_y = top - smaller(top, FAST_RADIUS);

    uint8_t near[SPAN][SPAN];
    for (size_t y = first_y; y < smaller(first_y + SPAN, height); y++)
#pragma GCC unroll 4
        for (size_t x = first_x; x < smaller(first_x + SPAN, width); x++)
            near[y - first_y][x - first_x] = job.image.in[y * width + x];

    size_t corners = 0;
    size_t wrong = 0;
    for (size_t y = top; y < smaller(top + BLOCK, height); y++) {
        for (size_t x = left; x < smaller(left + BLOCK, width); x++) {
            bool inner =
                smaller(x, y) >= FAST_RADIUS && x + FAST_RADIUS < width && y + FAST_RADIUS < height;
            bool corner = inner && is_corner(&near[y - first_y][x - first_x], (int)job.threshold,
                                             (int)job.arc);
            uint8_t mark = job.image.out[y * width + x];
            corners += mark != 0;
            wrong += mark != (corner ? 255 : 0);
        }
    }
    ant_atomic_add(&checker->corners, corners);
    if (wrong)
        ant_atomic_add(&checker->wrong, wrong);
}

bool fast_check(const struct fast *job) {
    struct checker checker = {.job = job};
    ant_fork(ANT_ALL_CLUSTERS, check_block, &checker,
             divide_up((size_t)job->image.width, BLOCK) *
                 divide_up((size_t)job->image.height, BLOCK));
    ant_result_integer("corners", (int64_t)ant_atomic_load(&checker.corners));
    ant_result_crc32("crc32", job->image.out, image_pixels(&job->image));
    return ant_atomic_load(&checker.wrong) == 0;
}
