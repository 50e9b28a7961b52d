#include "apps/pacha/pedestrian/cascade.h"

#include "apps/helpers/share.h"
#include "apps/helpers/video.h"

/* fullbody.mk makes this in the build folder. It is empty if OpenCV's data is not installed. */
#if __has_include("fullbody.inc")
#include "fullbody.inc"
#endif

static struct cascade built_in(void) {
#ifdef FULLBODY
    return FULLBODY;
#else
    ant_app_refuse("this image was built without haarcascade_fullbody.xml: install opencv-data, as "
                   "`make setup` does, and build again; or give INPUT=FRAMES,CASCADE.xml");
#endif
}

struct cascade pedestrian_cascade(void) {
    const ant_array_t *window = ant_app_input(VIDEO_ARRAYS, ANT_U8);
    if (!window || !window->rows)
        return built_in();
    const ant_array_t *stages = ant_app_input(VIDEO_ARRAYS + 1, ANT_I32);
    const ant_array_t *stumps = ant_app_input(VIDEO_ARRAYS + 2, ANT_I32);
    if (smaller(window->rows, window->columns) < 3 ||
        larger(window->rows, window->columns) > CASCADE_LONGEST_SIDE || !stages->rows ||
        stages->rows > CASCADE_MAX_STAGES ||
        stages->columns != sizeof(struct cascade_stage) / sizeof(int32_t) ||
        stumps->columns != sizeof(struct cascade_stump) / sizeof(int32_t))
        ant_app_refuse("the cascade's arrays have the wrong shapes");
    return (struct cascade){window->columns, window->rows, stages->rows,
                            stumps->rows,    stages->data, stumps->data};
}

static bool is_inside(const struct cascade *cascade, struct cascade_rectangle r, bool tilted) {
    int64_t left = tilted ? (int64_t)r.x - r.height : r.x;
    int64_t bottom = (int64_t)r.y + r.height + (tilted ? r.width : 0);
    return left >= 0 && r.y >= 0 && r.width >= 0 && r.height >= 0 &&
           (int64_t)r.x + r.width <= (int64_t)cascade->width && bottom <= (int64_t)cascade->height;
}

void pedestrian_validate(const struct cascade *cascade) {
    uint64_t stumps = 0;
    for (size_t i = 0; i < cascade->stage_count; i++)
        stumps += (uint32_t)cascade->stages[i].stumps;
    if (stumps != cascade->stump_count)
        ant_app_refuse("the cascade's stages do not add up to its stumps");
    for (size_t i = 0; i < cascade->stump_count; i++)
        for (int r = 0; r < 3; r++)
            if (!is_inside(cascade, cascade->stumps[i].rectangles[r], cascade->stumps[i].tilted))
                ant_app_refuse("the cascade's stump %zu reaches outside the window", i);
}
