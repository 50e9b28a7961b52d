/* Pedestrians, by a cascade of Viola and Jones; docs/apps/pedestrian.md has the definition. */
#ifndef APPS_PACHA_PEDESTRIAN_PEDESTRIAN_H
#define APPS_PACHA_PEDESTRIAN_PEDESTRIAN_H

#include "apps/helpers/video.h"
#include "apps/pacha/pedestrian/cascade.h"

#define PEDESTRIAN_MAX_HITS 8192  /* windows of one frame that pass every stage */
#define PEDESTRIAN_TILE_WIDTH 128 /* the first window of a tile's row is never skipped */

/* A window's verdict is the number of stages that it passed, or one of these. */
enum { VERDICT_FLAT = 254, VERDICT_SKIPPED };

struct pedestrian {
    struct video video;
    double scale_step;
    int64_t neighbours;
    struct cascade cascade;

    /* The output, in DRAM. */
    uint8_t *verdicts; /* by frame, scale, row and column */
    size_t windows;    /* of a frame */
    struct box *boxes; /* by frame, y, x and size */
    size_t box_count;
    uint64_t preprocess_cycles, classify_cycles, group_cycles;
};

/* The bytes of DRAM that pedestrian_prepare() allocates. */
uint64_t pedestrian_plan(const struct pedestrian *job);

/* Allocates, and does what no frame has a part in. */
void pedestrian_prepare(struct pedestrian *job);

void pedestrian_run(struct pedestrian *job);
bool pedestrian_check(const struct pedestrian *job);

#endif
