/* Grey frames in, and boxes on them out: what the video apps share. Their formats are `frames`
 * and `boxes`. */
#ifndef APPS_HELPERS_VIDEO_H
#define APPS_HELPERS_VIDEO_H

#include <antler/app.h>

#include "apps/helpers/share.h"

#define VIDEO_LONGEST_SIDE 4096
#define VIDEO_MAX_FRAMES 10000
#define VIDEO_ARRAYS 2 /* of the input; an app's own come after them */

struct video {
    int64_t width, height, frames, seed;
    uint8_t *pixels; /* in DRAM, frame by frame and row by row */
};

struct box {
    int32_t frame, x, y, width, height;
};

/* The last three give the values in each class. */
/* clang-format off */
#define VIDEO_PARAMETERS(video, widths, heights, counts) \
    {"width", "in pixels", widths, .integer = &(video).width, .min = 1, \
     .max = VIDEO_LONGEST_SIDE, .from_input = true}, \
    {"height", "in pixels", heights, .integer = &(video).height, .min = 1, \
     .max = VIDEO_LONGEST_SIDE, .from_input = true}, \
    {"frames", "how many", counts, .integer = &(video).frames, .min = 1, \
     .max = VIDEO_MAX_FRAMES, .from_input = true}, \
    ANT_SEED_PARAMETER((video).seed)
/* clang-format on */

static inline bool video_is_generated(void) {
    return !ant_app_input(0, ANT_U8);
}

static inline uint8_t *video_row(const struct video *video, size_t frame, size_t y) {
    return video->pixels + (frame * (size_t)video->height + y) * (size_t)video->width;
}

/* Paints a row of a generated frame. */
typedef void video_paint_fn(uint8_t *row, int frame, int y);

/* For an app's `read`, `plan` and `setup`. */
void video_read(struct video *video);
uint64_t video_plan(const struct video *video);
void video_setup(struct video *video, video_paint_fn *paint);

/* Adds smooth noise, from 0 to `depth`, to `count` pixels. They lie from (x, y) on in an endless
 * pattern, whose grain is 2^`shift` pixels. */
void video_add_noise(uint8_t *pixels, size_t count, uint32_t x, uint32_t y, uint64_t seed,
                     unsigned shift, unsigned depth);

/* The cosine and sine of `part` / `parts` of a turn. Unlike libm's, the same on every board. */
struct direction {
    double x, y;
};
struct direction video_direction(size_t part, size_t parts);

/* Takes the caller's cluster through its share of `count` targets, as many at a time as its scratch
 * holds. Each has `size` bytes of `room`. */
typedef void video_follow_fn(void *context, void *room, struct range targets);
void video_follow(size_t count, size_t size, video_follow_fn *follow, void *context);

/* Gives the result `worst_error`: how far the centre of a generated target's box ever was from
 * where it was planted. Unless the user has set more than the seed, the tracks must be the targets'
 * and no others, within 2 pixels. */
bool video_check_tracks(bool all_found, double worst_error, const ant_parameter_t *parameters);

static inline int32_t clamped(int32_t value, int32_t min, int32_t max) {
    return value < min ? min : value > max ? max : value;
}

/* Names the output: the boxes, in the order of their frames, and those frames. */
void video_output(const struct video *video, struct box *boxes, size_t count);

#endif
