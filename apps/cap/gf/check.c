/* Checks runs of pixels against the definition.
 *
 * The definition costs many times what the kernel does, so a large image is sampled. The runs lie
 * on diagonals, one of which passes through the centre, and these cross every row and column. */
#include "apps/cap/gf/gf.h"

#include "apps/helpers/share.h"

enum { RUN = 32, CHECKED_WHOLE = 256 * 256 };

struct tally {
    const struct gf *job;
    uint64_t *sums; /* of the output, one for each hart */
    ant_atomic_t wrong;
};

/* The place on the image that is nearest to `place` - `radius`. */
static size_t nearest(size_t place, size_t radius, size_t side) {
    return smaller(larger(place, radius) - radius, side - 1);
}

static bool run_is_right(const struct gf *job, size_t left, size_t y) {
    size_t width = (size_t)job->image.width;
    size_t mask = (size_t)job->mask;
    size_t length = smaller(RUN, width - left);
    uint32_t sums[RUN] = {0};
    uint32_t total = 0;
    uint8_t line[RUN + GF_LARGEST_MASK] = {0};

    for (size_t dy = 0; dy < mask; dy++) {
        const uint8_t *row =
            job->image.in + nearest(y + dy, mask / 2, (size_t)job->image.height) * width;
        for (size_t x = 0; x < length + mask - 1; x++)
            line[x] = row[nearest(left + x, mask / 2, width)];
        for (size_t dx = 0; dx < mask; dx++) {
            uint32_t weight = job->weights[dy * mask + dx];
            total += weight;
#pragma GCC unroll 32
            for (size_t x = 0; x < RUN; x++)
                sums[x] += weight * line[x + dx];
        }
    }
    for (size_t x = 0; x < length; x++)
        if (!total || job->image.out[y * width + left + x] != (sums[x] + total / 2) / total)
            return false;
    return true;
}

static void check_rows(void *argument) {
    struct tally *tally = argument;
    struct gf job = *tally->job;
    size_t width = (size_t)job.image.width;
    size_t height = (size_t)job.image.height;
    /* One run in `period` is checked: at most, that costs about one product a pixel. */
    size_t period =
        smaller(divide_up(width * height, CHECKED_WHOLE), (size_t)(job.mask * job.mask));
    period = smaller(period, smaller(divide_up(width, RUN), height));
    size_t phase = width / 2 / RUN + period - height / 2 % period;

    uint64_t sum = 0;
    struct range rows = share_of(height, ant_hart(), 1, ant_harts());
    for (size_t y = rows.first; y < rows.end; y++) {
        for (size_t x = (y + phase) % period * RUN; x < width; x += period * RUN)
            if (!run_is_right(&job, x, y))
                ant_atomic_store(&tally->wrong, true);
#pragma GCC unroll 8
        for (size_t x = 0; x < width; x++)
            sum += job.image.out[y * width + x];
    }
    tally->sums[ant_hart()] = sum;
}

bool gf_check(const struct gf *job) {
    struct tally tally = {.job = job, .sums = ant_app_alloc(ant_harts(), sizeof(uint64_t))};
    ant_on_all(check_rows, &tally);
    uint64_t sum = 0;
    for (unsigned hart = 0; hart < ant_harts(); hart++)
        sum += tally.sums[hart];
    ant_result_integer("sum", (int64_t)sum);
    ant_result_crc32("crc32", job->image.out, image_pixels(&job->image));
    return !ant_atomic_load(&tally.wrong);
}
