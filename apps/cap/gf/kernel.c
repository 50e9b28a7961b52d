/* The filter, on two pixels a word and with one product for each distinct weight.
 *
 * Rounding the weights breaks their separability, but not their symmetry. Rows that are equally far
 * above and below the output are added first. A column of those is weighed once for each distance,
 * and the result goes to the outputs that far to its left and its right.
 *
 * A word has two lanes of 32 bits, for pixels that are four apart. */
#include "apps/cap/gf/gf.h"

#include "apps/helpers/share.h"
#include "apps/helpers/stencil.h"

typedef uint64_t __attribute__((may_alias)) pixels_t;
typedef uint64_t lanes_t;

#define LOW_BYTES UINT64_C(0x000000ff000000ff)
#define BOTH_LANES UINT64_C(0x0000000100000001)
#define INLINE static inline __attribute__((always_inline))

enum { STEP = sizeof(pixels_t), APART = STEP / 2, LANE_BITS = 32 };
enum { DISTANCES = GF_LARGEST_RADIUS + 1, MAX_SUMS = 2 * DISTANCES + 2 * STEP };
/* Multiplying by the reciprocal divides exactly while 256 x total^2 is below 2 to this power. */
enum { RECIPROCAL_BITS = 55 };

/* For rvv.S: a mean is (sum + half) x multiplier, shifted right by 32 + shift. */
struct divisor {
    uint32_t half, multiplier, shift;
};

struct filter {
    size_t radius;
    uint64_t reciprocal; /* of the weights' total */
    lanes_t rounding;
    struct divisor divisor;
    int16_t factors[]; /* see weigh(); for rvv.S, the weights as they are */
};

/* Multiplies `rows` by a quarter of the mask. That matrix is symmetric, so one product of
 * rows[i] + rows[j] serves both columns[i] and columns[j]; the factor on the diagonal takes back
 * what is too much. A lane may borrow from the other meanwhile, but the final sums are right. */
INLINE void weigh(lanes_t *columns, const lanes_t *rows, const int16_t *factor, size_t radius) {
#pragma GCC unroll 8
    for (size_t i = 0; i <= radius; i++) {
        columns[i] = rows[i] * (lanes_t)*factor++;
#pragma GCC unroll 8
        for (size_t j = 0; j < i; j++) {
            lanes_t product = (rows[i] + rows[j]) * (lanes_t)*factor++;
            columns[i] += product;
            columns[j] += product;
        }
    }
}

/* Adds the eight columns at `in` to the sums around them. */
INLINE void spread(lanes_t *sums, const pixels_t *in, ptrdiff_t stride, const int16_t *factors,
                   size_t radius) {
#pragma GCC unroll 4
    for (int x = 0; x < APART; x++, sums++) {
        lanes_t rows[DISTANCES];
        lanes_t columns[DISTANCES];
        rows[0] = *in >> 8 * x & LOW_BYTES;
#pragma GCC unroll 8
        for (ptrdiff_t d = 1; d <= (ptrdiff_t)radius; d++)
            rows[d] =
                (in[-d * stride] >> 8 * x & LOW_BYTES) + (in[d * stride] >> 8 * x & LOW_BYTES);
        weigh(columns, rows, factors, radius);
        *sums += columns[0];
#pragma GCC unroll 8
        for (ptrdiff_t d = 1; d <= (ptrdiff_t)radius; d++) {
            sums[-d] += columns[d];
            sums[d] += columns[d];
        }
    }
}

/* Divides the first eight sums. The middle four are each in the lanes of two words. */
INLINE void finish(uint8_t *out, const lanes_t *sums, const struct filter *filter) {
    uint64_t reciprocal = filter->reciprocal;
    lanes_t rounding = filter->rounding;
#pragma GCC unroll 4
    for (size_t x = 0; x < APART; x++) {
        lanes_t sum = sums[x] + (sums[x + APART] << LANE_BITS) + rounding;
        out[x] = (uint8_t)((uint32_t)sum * reciprocal >> RECIPROCAL_BITS);
        out[x + APART] = (uint8_t)((sum >> LANE_BITS) * reciprocal >> RECIPROCAL_BITS);
    }
}

/* Slides the sums on by a step, keeping the lanes that finish() left. */
INLINE void slide(lanes_t *sums, size_t count) {
#pragma GCC unroll 32
    for (size_t x = 0; x < count; x++)
        sums[x] = (x + STEP < count ? sums[x + STEP] : 0) +
                  (x < APART ? sums[x + APART] >> LANE_BITS : 0);
}

/* The output lags behind the input by the radius, in whole steps. */
INLINE void filter_tile(const struct tile *tile, const struct filter *filter, size_t radius) {
    size_t lag = round_up(radius, STEP);
    size_t count = larger(lag + APART + radius, STEP);
    size_t width = tile->width;
    ptrdiff_t stride = (ptrdiff_t)(tile->in_stride / STEP);
    const pixels_t *row = (const pixels_t *)tile->in - lag / STEP;
    uint8_t *out = tile->out;

    for (size_t left = tile->height; left; left--, row += stride, out += tile->out_stride) {
        const pixels_t *in = row;
        lanes_t sums[MAX_SUMS];
#pragma GCC unroll 32
        for (size_t x = 0; x < count; x++)
            sums[x] = 0;
        for (size_t x = 0; x < width + 2 * lag; x += STEP) {
            spread(sums + lag, in++, stride, filter->factors, radius);
            if (x >= 2 * lag)
                finish(out + (x - 2 * lag), sums, filter);
            slide(sums, count);
        }
    }
}

/* A constant radius lets the loops unroll. Each has a function, to keep the usual frames small. */
#define FOR_RADIUS(name, radius)                                                                   \
    static void name(const struct tile *tile, const void *context) {                               \
        const struct filter *filter = context;                                                     \
        filter_tile(tile, filter, radius);                                                         \
    }
FOR_RADIUS(mask_any, filter->radius)
FOR_RADIUS(mask_3, 1)
FOR_RADIUS(mask_5, 2)
FOR_RADIUS(mask_7, 3)
FOR_RADIUS(mask_9, 4)
FOR_RADIUS(mask_11, 5)
FOR_RADIUS(mask_13, 6)
FOR_RADIUS(mask_15, 7)

static stencil_fn *const unrolled[] = {mask_any, mask_3,  mask_5,  mask_7,
                                       mask_9,   mask_11, mask_13, mask_15};

void gf_row_rvv(const void *in, size_t stride, void *out, size_t width, const int16_t *weights,
                size_t radius, const struct divisor *divisor);

static void mask_on_vectors(const struct tile *tile, const void *context) {
    const struct filter *filter = context;
    for (size_t row = 0; row < tile->height; row++)
        gf_row_rvv((const char *)tile->in + row * tile->in_stride, tile->in_stride,
                   (char *)tile->out + row * tile->out_stride, tile->width, filter->factors,
                   filter->radius, &filter->divisor);
}

static stencil_fn *best_for(size_t radius) {
    if (ant_vector_bits())
        return mask_on_vectors;
    return radius < sizeof unrolled / sizeof *unrolled ? unrolled[radius] : mask_any;
}

/* The largest multiplier that fits. It is exact for sums below 2^31. */
static struct divisor divisor_for(uint32_t total) {
    uint32_t shift = 31 - (uint32_t)__builtin_clz(total - 1);
    return (struct divisor){total / 2, (uint32_t)((UINT64_C(1) << (32 + shift)) / total + 1),
                            shift};
}

static void prepare(struct filter *filter, const uint8_t *weights, size_t mask) {
    size_t radius = mask / 2;
    uint32_t total = weights[0];
    for (size_t i = 1; i < mask * mask; i++)
        total += weights[i];
    filter->radius = radius;
    filter->reciprocal = (UINT64_C(1) << RECIPROCAL_BITS) / total + 1;
    filter->rounding = total / 2 * BOTH_LANES;
    if (ant_vector_bits())
        filter->divisor = divisor_for(total);

    int16_t *factor = filter->factors;
    for (size_t i = 0; i <= radius; i++) {
        const uint8_t *row = weights + (radius + i) * mask + radius;
        int diagonal = 2 * row[i];
        for (size_t j = 0; j <= radius; j++)
            diagonal -= row[j];
        *factor++ = (int16_t)(ant_vector_bits() ? row[i] : diagonal);
        for (size_t j = 0; j < i; j++)
            *factor++ = row[j];
    }
}

void gf_run(const struct gf *job) {
    size_t mask = (size_t)job->mask;
    size_t radius = mask / 2;
    size_t size = sizeof(struct filter) + (radius + 1) * (radius + 2) / 2 * sizeof(int16_t);
    struct filter *filter = ant_app_scratch(size);
    prepare(filter, job->weights, mask);
    stencil_run(&(struct stencil){
        IMAGE_STENCIL(job->image),
        .radius = radius,
        .repeat_edges = true,
        .compute = best_for(radius),
        .context = filter,
        .context_size = size,
    });
    ant_free(filter);
}
