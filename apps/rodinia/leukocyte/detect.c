/* Detection, as two stencils over frame 0: every pixel's score, and then the peaks among them. */
#include "apps/rodinia/leukocyte/leukocyte.h"

#include <math.h>

#include "apps/helpers/stencil.h"

/* Slopes are in 32nds of a grey level a pixel. A variance of 1 is added, so that a faint, smooth
 * slope does not score. */
enum { RUN = STENCIL_GRAIN, NOISE = CIRCLE_POINTS * CIRCLE_POINTS * 32 * 32 };

struct detection {
    struct vector circle[CIRCLE_POINTS];
    int32_t width, height, min_score;
    uint32_t *found;
    ant_atomic_t *count;
};

/* 256 times mean^2/variance of the outward slope, on circles about RUN pixels in a row. */
static void rate_circles(uint32_t *ratings, const struct vector *circle, int32_t radius,
                         const uint8_t *centres, ptrdiff_t stride) {
    int64_t totals[RUN] = {0}; /* the slopes' sum in the upper half, and their squares' below */
    for (const struct vector *vector = circle; vector < circle + CIRCLE_POINTS; vector++) {
        const uint8_t *at = centres + ((radius * vector->y + 128) >> 8) * stride +
                            ((radius * vector->x + 128) >> 8);
        const uint8_t *above = at - stride;
        const uint8_t *below = at + stride;
        __asm__("" : "+r"(above), "+r"(below)); /* or GCC works out each address anew */
        int32_t cosine = (vector->x + 8) >> 4;
        int32_t sine = (vector->y + 8) >> 4;
#pragma GCC unroll 8
        for (int i = 0; i < RUN; i++) {
            int64_t slope = (at[i + 1] - at[i - 1]) * cosine + (below[i] - above[i]) * sine;
            totals[i] += slope * (slope + (INT64_C(1) << 32));
        }
    }
#pragma GCC unroll 8
    for (int i = 0; i < RUN; i++) {
        int64_t squared = (totals[i] >> 32) * (totals[i] >> 32);
        int64_t spread = CIRCLE_POINTS * (totals[i] & UINT32_MAX) - squared;
        ratings[i] = (uint32_t)(256 * squared / (spread + NOISE));
    }
}

int32_t leukocyte_radius(const struct vector *circle, const uint8_t *centre, size_t stride) {
    int32_t best = SMALLEST_CIRCLE;
    uint32_t max = 0;
    for (int32_t radius = SMALLEST_CIRCLE; radius <= LARGEST_CIRCLE; radius += 2) {
        uint32_t ratings[RUN];
        rate_circles(ratings, circle, radius, centre, (ptrdiff_t)stride);
        if (ratings[0] > max) {
            max = ratings[0];
            best = radius;
        }
    }
    return best;
}

static void score(const struct tile *tile, const void *context) {
    const struct detection *detection = context;
    for (size_t y = 0; y < tile->height; y++) {
        const uint8_t *in = (const uint8_t *)tile->in + y * tile->in_stride;
        uint8_t *out = (uint8_t *)tile->out + y * tile->out_stride;
        for (size_t x = 0; x < tile->width; x += RUN) {
            size_t best[RUN] = {0};
            for (int32_t radius = SMALLEST_CIRCLE; radius <= LARGEST_CIRCLE; radius += 2) {
                uint32_t ratings[RUN];
                rate_circles(ratings, detection->circle, radius, in + x,
                             (ptrdiff_t)tile->in_stride);
                for (size_t i = 0; i < RUN; i++)
                    best[i] = larger(best[i], ratings[i]);
            }
            for (size_t i = 0; i < RUN; i++)
                out[x + i] = (uint8_t)sqrtf((float)smaller(best[i], 255 * 255));
        }
    }
}

/* Whether dilating the scores by a disc leaves this one as it is. Of equal ones, the first counts.
 */
static bool is_peak(const struct detection *detection, const uint8_t *at, ptrdiff_t stride,
                    int32_t x, int32_t y) {
    int32_t left = -clamped(x, 0, PEAK_REACH);
    int32_t right = clamped(detection->width - 1 - x, 0, PEAK_REACH);
    int32_t bottom = clamped(detection->height - 1 - y, 0, PEAK_REACH);
    for (int32_t dy = -clamped(y, 0, PEAK_REACH); dy <= bottom; dy++) {
        for (int32_t dx = left; dx <= right; dx++) {
            ptrdiff_t offset = dy * stride + dx;
            if (at[offset] + (offset < 0) > *at && dx * dx + dy * dy <= PEAK_REACH * PEAK_REACH)
                return false;
        }
    }
    return true;
}

static void add_cell(const struct detection *detection, uint32_t place) {
    size_t index = ant_atomic_add(detection->count, 1);
    if (index >= LEUKOCYTE_MAX_CELLS)
        ant_app_refuse("it finds more than %d cells; raise threshold", LEUKOCYTE_MAX_CELLS);
    ant_dma_copy(&detection->found[index], &place, sizeof place);
}

static void find_peaks(const struct tile *tile, const void *context) {
    const struct detection *detection = context;
    for (size_t row = 0; row < tile->height; row++) {
        const uint8_t *in = (const uint8_t *)tile->in + row * tile->in_stride;
        uint8_t *out = (uint8_t *)tile->out + row * tile->out_stride;
        int32_t y = (int32_t)(tile->y + row);
        for (size_t i = 0; i < tile->width; i++) {
            int32_t x = (int32_t)(tile->x + i);
            out[i] = in[i] >= detection->min_score &&
                     is_peak(detection, in + i, (ptrdiff_t)tile->in_stride, x, y);
            if (out[i])
                add_cell(detection, (uint32_t)(y * detection->width + x));
        }
    }
}

void leukocyte_detect(struct leukocyte *job) {
    ant_atomic_t count = {0};
    struct detection detection = {
        .width = (int32_t)job->video.width,
        .height = (int32_t)job->video.height,
        .min_score = job->min_score,
        .found = job->found,
        .count = &count,
    };
    for (size_t i = 0; i < CIRCLE_POINTS; i++)
        detection.circle[i] = job->circle[i];
    struct stencil stencil = {
        .in = job->video.pixels,
        .out = job->scores,
        .width = (size_t)job->video.width,
        .height = (size_t)job->video.height,
        .cell_size = 1,
        .radius = LARGEST_CIRCLE + 1,
        .repeat_edges = true,
        .compute = score,
        .context = &detection,
        .context_size = sizeof detection,
    };
    stencil_run(&stencil);

    stencil.in = job->scores;
    stencil.out = job->peaks;
    stencil.radius = PEAK_REACH;
    stencil.repeat_edges = false;
    stencil.compute = find_peaks;
    stencil_run(&stencil);
    job->cells = ant_atomic_load(&count);
}
