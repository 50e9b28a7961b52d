/* What the three phases share.
 *
 * The frame at each scale is cut into tiles, which overlap by a window. Each tile has integral
 * images of its own, so that it depends on no other. */
#ifndef APPS_PACHA_PEDESTRIAN_DETECTOR_H
#define APPS_PACHA_PEDESTRIAN_DETECTOR_H

#include "apps/helpers/share.h"
#include "apps/pacha/pedestrian/pedestrian.h"

/* A row of a tile's integrals has `pitch` words of each of these in turn. */
enum plane { UPRIGHT, TILTED, SQUARES, PLANES };

struct tile {
    float scale;
    size_t scaled_width, scaled_height; /* of the frame */
    size_t x, y, width, height;         /* its pixels there */
    size_t step, columns, rows;         /* its windows */
    size_t first_verdict, verdict_stride;
    uint8_t *pixels;     /* `height` rows, `pitch` apart */
    uint32_t *integrals; /* one row more */
};

/* A stump, with its corners as bytes from the window's own in the integrals. */
struct probe {
    int32_t corners[3][4], weights[3];
    int32_t threshold, below, above;
};

/* All that it points to is in DRAM. */
struct detector {
    struct video video;
    struct cascade cascade;
    size_t pitch, tile_rows; /* no tile has more rows of integrals */
    struct probe *probes;
    struct tile *tiles;
    ant_semaphore_t *resized; /* for each tile: how many kernels may yet start on its pixels */
    size_t tile_count;
    struct box *hits;

    size_t frame;
    uint8_t *verdicts; /* the frame's */
    ant_atomic_t *next, *hit_count;
};

static inline size_t integral_row_size(const struct detector *detector) {
    return PLANES * detector->pitch * sizeof(uint32_t);
}

/* Each is for ant_on_clusters(), with `next` at 0. */
void pedestrian_preprocess(void *detector);
void pedestrian_classify(void *detector);

/* Writes the frame's boxes, and returns how many there are. */
size_t pedestrian_group(const struct detector *detector, int32_t neighbours, struct box *boxes);

#endif
