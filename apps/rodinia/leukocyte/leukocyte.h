/* Finding and tracking round cells; docs/apps/leukocyte.md has the definition. */
#ifndef APPS_RODINIA_LEUKOCYTE_LEUKOCYTE_H
#define APPS_RODINIA_LEUKOCYTE_LEUKOCYTE_H

#include "apps/helpers/video.h"

#define LEUKOCYTE_MAX_CELLS 1024

enum {
    SMALLEST_CIRCLE = 8, /* radii go up by 2 */
    LARGEST_CIRCLE = 20,
    CIRCLE_POINTS = 32,
    PEAK_REACH = 12,  /* the radius of the dilation */
    FIELD_REACH = 27, /* from a cell's centre to the side of its field */
    FIELD_SIDE = 2 * FIELD_REACH + 1,
    FIELD_TOP = 1 << 14, /* its value at the strongest edge */
    SNAKE_RAYS = CIRCLE_POINTS / 2,
    SNAKE_STEPS = 32,
};

enum flow { FLOW_RIGHT, FLOW_LEFT, FLOW_DOWN, FLOW_UP };

/* In 256ths of a pixel, as are a snake's numbers. */
struct vector {
    int32_t x, y;
};

struct snake {
    struct vector centre;
    int32_t rest; /* the radius at which it was found */
    int32_t radii[SNAKE_RAYS];
};

struct leukocyte {
    struct video video;
    int32_t min_score; /* of a cell */
    int64_t iterations;
    int flow;
    struct vector circle[CIRCLE_POINTS]; /* round a circle of one pixel */

    /* The output, in DRAM. A score is 16 times the gradient's mean over its deviation. */
    uint8_t *scores, *peaks; /* for each pixel of frame 0 */
    uint32_t *found;         /* the places of the peaks among those, in any order */
    size_t cells;
    struct snake *snakes; /* these two by frame, and by cell in reading order */
    struct box *boxes;
};

void leukocyte_detect(struct leukocyte *job);
void leukocyte_track(const struct leukocyte *job);

/* The radius of the circle about a pixel that scores best. The pixels up to LARGEST_CIRCLE + 1 away
 * are read, and 7 more to the right. */
int32_t leukocyte_radius(const struct vector *circle, const uint8_t *centre, size_t stride);

/* The bytes of DRAM that the check allocates, at most. */
#define LEUKOCYTE_CHECK_BYTES (ANT_MAX_HARTS * 3 * sizeof(int16_t) * FIELD_SIDE * FIELD_SIDE)
bool leukocyte_check(const struct leukocyte *job);

#endif
