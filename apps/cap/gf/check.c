/* Checks every pixel against the definition, with weights of its own.
 *
 * Rounding each pixel leaves no checksum that could show an error of 1, so the check must filter
 * the whole image again. To keep that cheap, a word holds the pixels of up to three tiles, one
 * below the other, and the four pixels that have one weight are added before they are multiplied.
 */
#include "apps/cap/gf/gf.h"

#include <math.h>

#include "apps/helpers/reduce.h"
#include "apps/helpers/scratch.h"
#include "apps/helpers/share.h"

enum { SIDE = 16 };

struct checker {
    struct image_job image;
    size_t radius, span; /* the span is a tile's side with its halo */
    unsigned lanes, lane_bits;
    uint32_t total;   /* of the weights */
    uint8_t *weights; /* by distance down and across */
};

/* The place on the image that is nearest to `place` - `radius`. */
static size_t nearest(size_t place, size_t radius, int64_t side) {
    return smaller(larger(place, radius) - radius, (size_t)side - 1);
}

/* One row of the image at a time, since rows collide in the cache. */
static void load(const struct checker *checker, uint64_t *words, size_t left, size_t top) {
    const struct image_job *image = &checker->image;
    size_t span = checker->span;
    size_t radius = checker->radius;
    unsigned bits = checker->lane_bits;
    bool inside = left >= radius && left + SIDE + radius <= (size_t)image->width;
    for (size_t y = 0; y < span; y++, words += span) {
        for (size_t lane = checker->lanes; lane--;) {
            const uint8_t *row = image->in + nearest(top + lane * SIDE + y, radius, image->height) *
                                                 (size_t)image->width;
            /* The word's old value is shifted out of the lanes. */
            if (inside) {
#pragma GCC unroll 2
                for (size_t x = 0; x < span; x++)
                    words[x] = words[x] << bits | row[left - radius + x];
            } else {
                for (size_t x = 0; x < span; x++)
                    words[x] = words[x] << bits | row[nearest(left + x, radius, image->width)];
            }
        }
    }
}

/* The weighted sums for the row whose input starts at `centre`. */
static inline __attribute__((always_inline)) void
filter_row(const uint8_t *weights, size_t radius, const uint64_t *centre, uint64_t *out) {
    size_t span = SIDE + 2 * radius;
    uint64_t sums[SIDE] = {0};
    for (size_t dy = 0; dy <= radius; dy++, weights += radius + 1) {
        const uint64_t *above = centre - dy * span + radius;
        const uint64_t *below = centre + dy * span + radius;
#pragma GCC unroll 16
        for (size_t x = 0; x < SIDE; x++) {
            uint64_t sum = weights[0] * (above[x] + below[x]);
#pragma GCC unroll 8
            for (size_t dx = 1; dx <= radius; dx++)
                sum += weights[dx] *
                       (((above - dx)[x] + (below - dx)[x]) + ((above + dx)[x] + (below + dx)[x]));
            sums[x] += sum;
        }
        if (dy == 0) /* the middle row was added twice */
#pragma GCC unroll 16
            for (size_t x = 0; x < SIDE; x++)
                sums[x] /= 2;
    }
#pragma GCC unroll 16
    for (size_t x = 0; x < SIDE; x++)
        out[x] = sums[x];
}

/* With a constant radius, each word is loaded once. These are the classes' masks. */
static void filter(const struct checker *checker, const uint64_t *centre, uint64_t *out) {
    if (checker->radius == 3)
        filter_row(checker->weights, 3, centre, out);
    else if (checker->radius == 5)
        filter_row(checker->weights, 5, centre, out);
    else if (checker->radius == 7)
        filter_row(checker->weights, 7, centre, out);
    else
        filter_row(checker->weights, checker->radius, centre, out);
}

/* Adds the output's pixels to `sum`, and sets `max` if one is wrong. */
static void check_tiles(const struct checker *checker, uint64_t *words, size_t left, size_t top,
                        struct totals *totals) {
    size_t width = (size_t)checker->image.width;
    size_t height = (size_t)checker->image.height;
    size_t columns = smaller(SIDE, width - left);
    uint32_t total = checker->total;
    uint64_t lane_mask = (UINT64_C(1) << checker->lane_bits) - 1;
    size_t sum = 0;
    bool wrong = false;

    load(checker, words, left, top);
    for (size_t row = 0; row < smaller(SIDE, height - top); row++) {
        uint64_t sums[SIDE];
        filter(checker, words + (checker->radius + row) * checker->span, sums);
        for (size_t lane = 0, y = top + row; lane < checker->lanes && y < height;
             lane++, y += SIDE) {
            const uint8_t *got = checker->image.out + y * width + left;
#pragma GCC unroll 4
            for (size_t x = 0; x < columns; x++) {
                uint32_t weighted = (uint32_t)(sums[x] >> lane * checker->lane_bits & lane_mask);
                wrong |= weighted + total / 2 - got[x] * total >= total;
                sum += got[x];
            }
        }
    }
    totals->sum += (double)sum;
    if (wrong)
        totals->max = 1;
}

static struct totals check_band(const void *context, size_t band) {
    struct checker checker = *(const struct checker *)context;
    size_t words = checker.span * checker.span;
    size_t weights = (checker.radius + 1) * (checker.radius + 1);
    uint64_t *buffer = __builtin_memset(scratch_or_dram(words * sizeof *buffer + weights), 0,
                                        words * sizeof *buffer);
    struct totals totals = {0};
    checker.weights = __builtin_memcpy(buffer + words, checker.weights, weights);
    for (size_t left = 0; left < (size_t)checker.image.width; left += SIDE)
        check_tiles(&checker, buffer, left, band * SIDE * checker.lanes, &totals);
    ant_free(buffer);
    return totals;
}

uint64_t gf_check_bytes(size_t mask) {
    return ANT_MAX_HARTS * sizeof(uint64_t) * (SIDE + mask) * (SIDE + mask);
}

bool gf_check(const struct gf *job) {
    size_t radius = (size_t)job->mask / 2;
    size_t span = SIDE + 2 * radius;
    struct checker checker = {job->image, radius, span,
                              .weights = ant_app_alloc(radius + 1, radius + 1)};
    double sigma = (double)job->mask / 4;
    uint8_t *weight = checker.weights;
    for (size_t dy = 0; dy <= radius; dy++)
        for (size_t dx = 0; dx <= radius; dx++, weight++) {
            *weight =
                (uint8_t)(255 * exp((double)(dx * dx + dy * dy) / (-2 * sigma * sigma)) + 0.5);
            checker.total += *weight * (dx ? 2 : 1) * (dy ? 2 : 1);
        }
    checker.lanes = 255 * checker.total < 1 << 21 ? 3 : 2;
    checker.lane_bits = 64 / checker.lanes;

    struct totals all = parallel_reduce(check_band, &checker,
                                        divide_up((size_t)job->image.height, SIDE * checker.lanes));
    ant_result_integer("sum", (int64_t)all.sum);
    ant_result_crc32("crc32", job->image.out, image_pixels(&job->image));
    return all.max == 0;
}
