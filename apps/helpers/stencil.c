#include "apps/helpers/stencil.h"

#include <antler/app.h>
#include <string.h>

#include "apps/helpers/scratch.h"
#include "apps/helpers/share.h"

/* Nothing overlaps the first fetch or the last store, so strips start low, grow, and shrink again.
 * They grow slowly enough for DRAM to keep up with all clusters at once. */
enum { MIN_ROWS = 2, GROWTH = 3 };
/* Panels are narrowed until a strip can have this many rows for each of its halo's. */
enum { ROWS_PER_HALO_ROW = 2 };

struct strip {
    struct tile whole;
    ant_dma_t fetch, store;
};

/* A cluster's work, on its leader's stack. */
struct stream {
    struct stencil stencil;
    size_t harts;
    size_t margin; /* cells before and after each row of input */
    size_t panel_width, max_rows;
    struct strip strips[2];
    const struct tile *current;
};

static size_t in_stride(const struct stream *stream) {
    return (stream->panel_width + 2 * stream->margin) * stream->stencil.cell_size;
}

static size_t out_stride(const struct stream *stream) {
    return stream->panel_width * stream->stencil.out_cell_size;
}

static size_t in_size(const struct stream *stream, size_t rows) {
    return (rows + 2 * stream->stencil.radius) * in_stride(stream);
}

static size_t strip_size(const struct stream *stream, size_t rows) {
    return in_size(stream, rows) + rows * out_stride(stream);
}

static void choose_strips(struct stream *stream, size_t band_rows, size_t room) {
    size_t wanted = smaller(band_rows, larger(1, stream->stencil.radius * 2 * ROWS_PER_HALO_ROW));
    stream->panel_width = round_up(stream->stencil.width, STENCIL_GRAIN);
    while (stream->panel_width > STENCIL_GRAIN && strip_size(stream, wanted) > room)
        stream->panel_width = round_up(stream->panel_width / 2, STENCIL_GRAIN);

    size_t spare = room - smaller(room, strip_size(stream, 0));
    size_t rows = spare / (in_stride(stream) + out_stride(stream));
    stream->max_rows = larger(1, smaller(rows, band_rows));
}

/* The rows of the strip after one of `rows`, with `left` to go. */
static size_t next_rows(const struct stream *stream, size_t rows, size_t left) {
    size_t growing = larger(MIN_ROWS, rows * GROWTH);
    size_t shrinking = larger(MIN_ROWS, left - left / (GROWTH + 1) - (left > GROWTH));
    return smaller(smaller(growing, shrinking), smaller(stream->max_rows, left));
}

/* How much of a strip's halo is inside the grid. */
struct halo {
    size_t above, below, left, right;
};

static inline struct halo halo_of(const struct stencil *stencil, const struct tile *whole) {
    return (struct halo){
        .above = smaller(stencil->radius, whole->y),
        .below = smaller(stencil->radius, stencil->height - whole->y - whole->height),
        .left = smaller(stencil->radius, whole->x),
        .right = smaller(stencil->radius, stencil->width - whole->x - whole->width),
    };
}

static void fetch(const struct stream *stream, struct strip *strip, size_t x, size_t y,
                  size_t rows) {
    const struct stencil *stencil = &stream->stencil;
    struct tile *whole = &strip->whole;
    whole->x = x;
    whole->y = y;
    whole->width = smaller(stream->panel_width, stencil->width - x);
    whole->height = rows;

    struct halo halo = halo_of(stencil, whole);
    size_t cell = stencil->cell_size;
    ant_dma_start_strided(
        &strip->fetch, (char *)whole->in - halo.above * whole->in_stride - halo.left * cell,
        whole->in_stride,
        (const char *)stencil->in + ((y - halo.above) * stencil->width + x - halo.left) * cell,
        stencil->width * cell, (halo.left + whole->width + halo.right) * cell,
        halo.above + rows + halo.below);
}

/* Fills the rest of the halo. Harts read only what was fetched, and write only what was not. */
static void repeat_edges(void *argument, size_t index) {
    const struct stream *stream = argument;
    const struct tile *whole = stream->current;
    struct halo halo = halo_of(&stream->stencil, whole);
    size_t radius = stream->stencil.radius;
    size_t cell = stream->stencil.cell_size;
    size_t fetched = (halo.left + whole->width + halo.right) * cell;
    char *top = (char *)whole->in - radius * whole->in_stride - halo.left * cell;

    for (size_t row = index; row < whole->height + 2 * radius; row += stream->harts) {
        size_t nearest =
            larger(radius - halo.above, smaller(row, radius + whole->height + halo.below - 1));
        char *first = top + row * whole->in_stride;
        char *last = first + fetched - cell;
        if (nearest != row)
            memcpy(first, top + nearest * whole->in_stride, fetched);
        for (size_t i = 1; i <= radius - halo.left; i++)
            memcpy(first - i * cell, first, cell);
        for (size_t i = 1; i <= radius - halo.right; i++)
            memcpy(last + i * cell, last, cell);
    }
}

static void store(const struct stream *stream, struct strip *strip) {
    const struct stencil *stencil = &stream->stencil;
    const struct tile *whole = &strip->whole;
    size_t cell = stencil->out_cell_size;
    ant_dma_start_strided(
        &strip->store, (char *)stencil->out + (whole->y * stencil->width + whole->x) * cell,
        stencil->width * cell, whole->out, whole->out_stride, whole->width * cell, whole->height);
}

static inline void compute_tile(const struct stream *stream, size_t row, size_t rows, size_t grain,
                                size_t grains) {
    const struct tile *whole = stream->current;
    size_t column = grain * STENCIL_GRAIN;
    struct tile tile = {
        .in = (const char *)whole->in + row * whole->in_stride + column * stream->stencil.cell_size,
        .out =
            (char *)whole->out + row * whole->out_stride + column * stream->stencil.out_cell_size,
        .in_stride = whole->in_stride,
        .out_stride = whole->out_stride,
        .x = whole->x + column,
        .y = whole->y + row,
        .width = smaller(grains * STENCIL_GRAIN, whole->width - column),
        .height = rows,
    };
    stream->stencil.compute(&tile, stream->stencil.context);
}

/* A hart's share is a run of grains in reading order: part of a row, whole rows, part of a row. */
static void compute_share(void *argument, size_t index) {
    const struct stream *stream = argument;
    size_t grains = divide_up(stream->current->width, STENCIL_GRAIN);
    struct range share = share_of(grains * stream->current->height, index, 1, stream->harts);

    while (share.first < share.end) {
        size_t row = share.first / grains;
        size_t grain = share.first - row * grains;
        size_t across = smaller(grains - grain, extent_of(share));
        size_t rows = across == grains ? (extent_of(share)) / grains : 1;
        compute_tile(stream, row, rows, grain, across);
        share.first += across * rows;
    }
}

static void compute_columns(void *argument, size_t index) {
    const struct stream *stream = argument;
    size_t grains = divide_up(stream->current->width, STENCIL_GRAIN);
    struct range share = share_of(grains, index, 1, stream->harts);
    if (extent_of(share))
        compute_tile(stream, 0, stream->current->height, share.first, extent_of(share));
}

static void stream_panel(struct stream *stream, size_t x, struct range band) {
    size_t y = band.first;
    size_t rows = next_rows(stream, 0, band.end - y);
    fetch(stream, &stream->strips[0], x, y, rows);

    for (unsigned turn = 0; rows; turn ^= 1) {
        struct strip *strip = &stream->strips[turn];
        y += rows;
        rows = next_rows(stream, rows, band.end - y);
        ant_dma_wait(&strip->fetch);
        if (rows)
            fetch(stream, &stream->strips[turn ^ 1], x, y, rows);

        ant_dma_wait(&strip->store); /* of the strip that last had this buffer */
        stream->current = &strip->whole;
        if (stream->stencil.repeat_edges)
            ant_fork(ANT_THIS_CLUSTER, repeat_edges, stream, stream->harts);
        ant_fork(ANT_THIS_CLUSTER, stream->stencil.tall_tiles ? compute_columns : compute_share,
                 stream, stream->harts);
        store(stream, strip);
    }
}

static void stream_band(void *stencil) {
    struct stream stream = {.stencil = *(const struct stencil *)stencil};
    struct range band = cluster_share(stream.stencil.height, ant_cluster());
    if (band.first == band.end)
        return;
    void *context = scratch_or_dram(stream.stencil.context_size);
    ant_dma_copy(context, stream.stencil.context, stream.stencil.context_size);
    stream.stencil.context = context;
    if (!stream.stencil.out_cell_size)
        stream.stencil.out_cell_size = stream.stencil.cell_size;
    stream.harts = ant_cluster_harts(ant_cluster());
    stream.margin = round_up(stream.stencil.radius, STENCIL_GRAIN);
    choose_strips(&stream, extent_of(band), ant_heap_info(ANT_CLUSTER).available / 2);

    size_t size = strip_size(&stream, stream.max_rows);
    char *buffers = scratch_or_dram(2 * size);
    for (size_t i = 0; i < 2; i++)
        stream.strips[i].whole = (struct tile){
            .in = buffers + i * size + stream.stencil.radius * in_stride(&stream) +
                  stream.margin * stream.stencil.cell_size,
            .out = buffers + i * size + in_size(&stream, stream.max_rows),
            .in_stride = in_stride(&stream),
            .out_stride = out_stride(&stream),
        };

    for (size_t x = 0; x < stream.stencil.width; x += stream.panel_width)
        stream_panel(&stream, x, band);
    ant_dma_wait(&stream.strips[0].store);
    ant_dma_wait(&stream.strips[1].store);
    ant_free(buffers);
    ant_free(context);
}

void stencil_run(const struct stencil *stencil) {
    ant_on_clusters(stream_band, (void *)stencil);
}
