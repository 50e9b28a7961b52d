/* FAST on all the bytes of a word at once, without a branch.
 *
 * Each byte of a word is a lane with one pixel, and a lane's truth is its top bit. Two ideas halve
 * the work. Complementing a pixel and its ring turns darker into brighter, so one comparison
 * serves both. And an arc of 12 covers at least two of any three compass points, so a vote of
 * three says which of the two to look for. */
#include "apps/cap/fast/fast.h"

#include <string.h>

#include "apps/helpers/share.h"
#include "apps/helpers/stencil.h"

typedef uintptr_t __attribute__((may_alias)) lanes_t;

#define LANES sizeof(lanes_t)
#define ONES (UINTPTR_MAX / 0xff)
#define TOPS (ONES * 0x80)
#define LOWS (ONES * 0x7f)
#define INLINE static inline __attribute__((always_inline))

enum { VOTING_ARC = 12 };

static const struct {
    int x, y;
} ring[FAST_RING] = {{0, -3}, {1, -3}, {2, -2}, {3, -1}, {3, 0},  {3, 1},   {2, 2},   {1, 3},
                     {0, 3},  {-1, 3}, {-2, 2}, {-3, 1}, {-3, 0}, {-3, -1}, {-2, -2}, {-1, -3}};

/* The pixels at a point of the ring. Loads stay aligned, since a board may trap on others. */
INLINE lanes_t neighbours(const lanes_t *centre, ptrdiff_t stride, int point) {
    const lanes_t *row = centre + ring[point].y * stride;
    int shift = 8 * ring[point].x;
    if (shift > 0)
        return row[0] >> shift | row[1] << (8 * LANES - shift);
    if (shift < 0)
        return row[0] << -shift | row[-1] >> (8 * LANES + shift);
    return row[0];
}

/* From a truth to 0xff or 0. */
INLINE lanes_t spread(lanes_t truths) {
    return ((truths & TOPS) >> 7) * 0xff;
}

/* Whether a + b exceeds 255, given the sum of their low seven bits. */
INLINE lanes_t carries(lanes_t a, lanes_t b, lanes_t low_sum) {
    return (a & b) | ((a | b) & low_sum);
}

INLINE lanes_t exceeds(lanes_t a, lanes_t b) {
    return carries(a, ~b, (a & LOWS) + (~b & LOWS));
}

/* A comparison with a limit, prepared so that it takes five operations. If the limit is 128 or
 * more, x exceeds it when x has its top bit and its low bits carry on adding the limit's
 * complement. If it is less, the same form asks whether x's complement is too large for that. */
struct test {
    lanes_t flip_in, addend, flip_out;
};

/* For being beyond `pixels` by more than `threshold`: below where `darker` is 0xff, else above. */
INLINE struct test make_test(lanes_t pixels, lanes_t threshold, lanes_t darker) {
    pixels ^= darker;
    lanes_t low_sum = (pixels & LOWS) + (threshold & LOWS);
    lanes_t limit = (low_sum ^ ((pixels ^ threshold) & TOPS)) |
                    spread(carries(pixels, threshold, low_sum)); /* nothing exceeds 255 */
    lanes_t low = spread(~limit);
    return (struct test){
        .flip_in = darker ^ low,
        .addend = (~limit ^ low) + (low & ONES),
        .flip_out = low,
    };
}

INLINE lanes_t passes(lanes_t x, struct test test) {
    x ^= test.flip_in;
    return (x & ((x & LOWS) + test.addend)) ^ test.flip_out;
}

INLINE void test_ring(lanes_t *passed, const lanes_t *centre, ptrdiff_t stride, struct test test) {
#pragma GCC unroll 16
    for (int point = 0; point < FAST_RING; point++)
        passed[point] = passes(neighbours(centre, stride, point), test);
}

/* Any 12 in a row are two whole quarters of the ring, the first point after them, and three more
 * from either side. */
INLINE lanes_t has_12_in_a_row(const lanes_t *passed) {
    lanes_t found = 0;
#pragma GCC unroll 4
    for (int q = 0; q < FAST_RING; q += 4) {
#define AT(i) passed[(q + (i)) % FAST_RING]
#define PAIR(i) (AT(i) & AT((i) + 1))
        lanes_t quarters = (PAIR(0) & PAIR(2)) & (PAIR(4) & PAIR(6));
        lanes_t more =
            (PAIR(8) & AT(10) & (AT(11) | AT(15))) | (PAIR(14) & AT(8) & (AT(9) | AT(13)));
        found |= quarters & more;
#undef PAIR
#undef AT
    }
    return found;
}

/* Runs of 2, 4 and 8, and then two runs of 8 that overlap. */
INLINE lanes_t has_arc(lanes_t *passed, size_t arc) {
    lanes_t runs[2 * FAST_RING];
#pragma GCC unroll 3
    for (int length = 1; length < 8; length *= 2) {
#pragma GCC unroll 16
        for (int i = 0; i < FAST_RING; i++)
            runs[i] = passed[i] & passed[(i + length) % FAST_RING];
#pragma GCC unroll 16
        for (int i = 0; i < FAST_RING; i++)
            passed[i] = runs[i + FAST_RING] = runs[i];
    }
    lanes_t found = 0;
#pragma GCC unroll 16
    for (size_t i = 0; i < FAST_RING; i++)
        found |= passed[i] & runs[i + arc - 8];
    return found;
}

INLINE lanes_t vote_darker(const lanes_t *centre, ptrdiff_t stride) {
    lanes_t north = exceeds(neighbours(centre, stride, 0), *centre);
    lanes_t east = exceeds(neighbours(centre, stride, 4), *centre);
    lanes_t south = exceeds(neighbours(centre, stride, 8), *centre);
    return spread(~carries(north, east, south)); /* a carry is a majority of three */
}

static __attribute__((noinline)) void row_of_12(const lanes_t *in, ptrdiff_t stride, lanes_t *out,
                                                size_t words, lanes_t threshold) {
    for (const lanes_t *end = in + words; in < end; in++) {
        lanes_t passed[FAST_RING];
        test_ring(passed, in, stride, make_test(*in, threshold, vote_darker(in, stride)));
        *out++ = spread(has_12_in_a_row(passed));
    }
}

static __attribute__((noinline)) lanes_t find_arc(const lanes_t *in, ptrdiff_t stride,
                                                  lanes_t threshold, lanes_t darker, size_t arc) {
    lanes_t passed[FAST_RING];
    test_ring(passed, in, stride, make_test(*in, threshold, darker));
    return spread(has_arc(passed, arc));
}

static void row_of_any(const lanes_t *in, ptrdiff_t stride, lanes_t *out, size_t words,
                       lanes_t threshold, size_t arc) {
    for (const lanes_t *end = in + words; in < end; in++)
        *out++ = arc >= VOTING_ARC ? find_arc(in, stride, threshold, vote_darker(in, stride), arc)
                                   : find_arc(in, stride, threshold, 0, arc) |
                                         find_arc(in, stride, threshold, UINTPTR_MAX, arc);
}

void fast_row_rvv(const void *in, size_t stride, uint8_t *out, size_t width, size_t threshold,
                  size_t arc);

INLINE void compute(const struct tile *tile, const struct fast *job, bool on_vectors) {
    size_t width = (size_t)job->image.width;
    size_t height = (size_t)job->image.height;
    size_t arc = (size_t)job->arc;
    size_t words = divide_up(tile->width, LANES);
    lanes_t threshold = ONES * (lanes_t)job->threshold;
    ptrdiff_t stride = (ptrdiff_t)(tile->in_stride / LANES);

    for (size_t row = 0; row < tile->height; row++) {
        const lanes_t *in = (const lanes_t *)tile->in + row * (size_t)stride;
        uint8_t *out = (uint8_t *)tile->out + row * tile->out_stride;
        size_t y = tile->y + row;
        if (y < FAST_RADIUS || y + FAST_RADIUS >= height) {
            memset(out, 0, tile->width);
            continue;
        }
        if (on_vectors)
            fast_row_rvv(in, tile->in_stride, out, tile->width, (size_t)job->threshold, arc);
        else if (arc == 12)
            row_of_12(in, stride, (lanes_t *)out, words, threshold);
        else
            row_of_any(in, stride, (lanes_t *)out, words, threshold, arc);

        /* Nor is any pixel at the sides a corner. */
        for (size_t x = tile->x; x < FAST_RADIUS; x++)
            out[x - tile->x] = 0;
        for (size_t x = tile->x + tile->width; x > tile->x && x + FAST_RADIUS > width; x--)
            out[x - 1 - tile->x] = 0;
    }
}

static void compute_on_words(const struct tile *tile, const void *job) {
    compute(tile, job, false);
}

static void compute_on_vectors(const struct tile *tile, const void *job) {
    compute(tile, job, true);
}

void fast_run(const struct fast *job) {
    stencil_run(&(struct stencil){
        IMAGE_STENCIL(job->image),
        .radius = FAST_RADIUS,
        .compute = ant_vector_bits() ? compute_on_vectors : compute_on_words,
        .context = job,
        .context_size = sizeof *job,
    });
}
