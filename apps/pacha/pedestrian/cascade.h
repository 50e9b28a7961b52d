/* A cascade of Haar stumps, as qemu/antler/formats/cascade.py encodes it. */
#ifndef APPS_PACHA_PEDESTRIAN_CASCADE_H
#define APPS_PACHA_PEDESTRIAN_CASCADE_H

#include <antler/app.h>

#define CASCADE_LONGEST_SIDE 64
#define CASCADE_MAX_STAGES 250

/* A window passes if the votes of the stage's stumps reach the threshold. */
struct cascade_stage {
    int32_t stumps, threshold;
};

/* It votes `below` if the weighted sum of its rectangles is below threshold / 2^24 times the
 * window's norm, and otherwise `above`. The norm is the number of pixels inside the window's
 * outermost ring, times their standard deviation. */
struct cascade_stump {
    int32_t threshold, below, above;
    int32_t tilted; /* by 45 degrees, clockwise about the corner (x, y) */
    struct cascade_rectangle {
        int32_t x, y, width, height, weight;
    } rectangles[3]; /* all 0 if unused */
};

struct cascade {
    size_t width, height; /* of a window */
    size_t stage_count, stump_count;
    const struct cascade_stage *stages;
    const struct cascade_stump *stumps; /* stage by stage */
};

/* The user's, or else the one that is built in. Until `setup`, only its sizes can be used. */
struct cascade pedestrian_cascade(void);

/* Refuses one whose counts do not add up, or that would reach outside its window. */
void pedestrian_validate(const struct cascade *cascade);

#endif
