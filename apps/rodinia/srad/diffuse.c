/* A cell's coefficient c scales what flows over its north and west sides, and what one cell gains
 * the other loses. So each c is used at once, for three cells, and is never stored. With s the sum
 * of the four differences and t that of their squares, it takes one division:
 *
 *     c = q0 (1 + q0) / (q0^2 + q),  where q = (8 t - s^2) / (4 J + s)^2, and is not negative. */
#include "apps/rodinia/srad/diffuse.h"

#define RATE (0.5 / 4)

enum { UNROLL = 4 };

struct sweep {
    double mean, top, bottom; /* the last two are RATE q0 (1 + q0), and q0^2 */
    double squares;
    size_t stride; /* of the input, in cells */

    const double *in;
    double *out, *above;
    double self, from_west; /* J, and what it exceeds its west neighbour's by */
    double pending;         /* the west neighbour's new J, but for this cell's part */
};

/* The cell's c times the rate, and the differences that it applies to. */
struct flow {
    double rate, north, north_and_west, from_west;
};

static inline __attribute__((always_inline)) struct flow next_flow(struct sweep *sweep) {
    const double *in = sweep->in++;
    double self = sweep->self, from_west = sweep->from_west;
    double north = *(in - sweep->stride) - self, south = in[sweep->stride] - self;
    double east = in[1] - self;
    sweep->self = in[1];
    sweep->from_west = east;

    double pair = north - from_west;
    double s = pair + south + east;
    double t = __builtin_fma(north, north, from_west * from_west);
    t = __builtin_fma(east, east, __builtin_fma(south, south, t));
    double scale = __builtin_fma(4, self, s);
    scale *= scale;
    double top = sweep->top * scale;
    double bottom = __builtin_fma(8, t, __builtin_fma(-s, s, sweep->bottom * scale));
    /* c is at most 1. It is 1 in a flat image too, where both are 0. */
    double rate = top < RATE * bottom ? top / bottom : RATE;
    return (struct flow){rate, north, pair, from_west};
}

/* `inside` is false for the row below the tile, and `below` for the tile's first. */
static inline __attribute__((always_inline)) void step_cell(struct sweep *sweep, bool inside,
                                                            bool below, bool first) {
    double self = sweep->self;
    struct flow flow = next_flow(sweep);
    if (inside) {
        if (!first)
            *sweep->out++ = __builtin_fma(flow.rate, flow.from_west, sweep->pending);
        sweep->pending = __builtin_fma(flow.rate, flow.north_and_west, self);
    }
    if (below) {
        double done = __builtin_fma(-flow.rate, flow.north, *sweep->above);
        *sweep->above++ = done;
        sweep->squares = __builtin_fma(done - sweep->mean, done - sweep->mean, sweep->squares);
    }
}

static inline __attribute__((always_inline)) void
step_row(struct sweep *sweep, const struct tile *tile, size_t y, bool inside, bool below) {
    sweep->in = (const double *)tile->in + y * sweep->stride;
    if (inside)
        sweep->out = (double *)((char *)tile->out + y * tile->out_stride);
    if (below)
        sweep->above = (double *)((char *)tile->out + (y - 1) * tile->out_stride);
    sweep->self = sweep->in[0];
    sweep->from_west = sweep->in[0] - sweep->in[-1];

    const double *end = sweep->in + tile->width;
    step_cell(sweep, inside, below, true);
    for (size_t odd = (tile->width - 1) % UNROLL; odd; odd--)
        step_cell(sweep, inside, below, false);
    while (sweep->in != end) {
#pragma GCC unroll 4
        for (int i = 0; i < UNROLL; i++)
            step_cell(sweep, inside, below, false);
    }
    if (inside)
        step_cell(sweep, true, false, false); /* the cell east of the tile */
}

double srad_diffuse(const struct tile *tile, struct srad_diffusion diffusion) {
    struct sweep sweep = {.mean = diffusion.mean,
                          .top = RATE * diffusion.q0 * (1 + diffusion.q0),
                          .bottom = diffusion.q0 * diffusion.q0,
                          .stride = tile->in_stride / sizeof(double)};
    step_row(&sweep, tile, 0, true, false);
    for (size_t y = 1; y < tile->height; y++)
        step_row(&sweep, tile, y, true, true);
    step_row(&sweep, tile, tile->height, false, true);
    return sweep.squares;
}
