#include "apps/helpers/video.h"
#include "apps/helpers/scratch.h"

#include <math.h>
#include <string.h>

void video_read(struct video *video) {
    const ant_array_t *pixels = ant_app_input(0, ANT_U8);
    size_t frames = ant_app_input(1, ANT_U8)->rows;
    if (!frames || frames > VIDEO_MAX_FRAMES)
        ant_app_refuse("there are %zu frames, and it takes 1 to %d", frames, VIDEO_MAX_FRAMES);
    size_t height = pixels->rows / frames;
    if (!height || !pixels->columns || larger(height, pixels->columns) > VIDEO_LONGEST_SIDE)
        ant_app_refuse("a frame's sides must be of 1 to %d pixels", VIDEO_LONGEST_SIDE);
    video->width = (int64_t)pixels->columns;
    video->height = (int64_t)height;
    video->frames = (int64_t)frames;
}

uint64_t video_plan(const struct video *video) {
    return video_is_generated() ? (uint64_t)(video->width * video->height * video->frames) : 0;
}

struct painting {
    const struct video *video;
    video_paint_fn *paint;
};

static void paint_row(void *argument, size_t index) {
    const struct painting *painting = argument;
    size_t frame = index / (size_t)painting->video->height;
    size_t y = index % (size_t)painting->video->height;
    painting->paint(video_row(painting->video, frame, y), (int)frame, (int)y);
}

void video_setup(struct video *video, video_paint_fn *paint) {
    if (!video_is_generated()) {
        video->pixels = ant_app_input(0, ANT_U8)->data;
        return;
    }
    size_t rows = (size_t)(video->frames * video->height);
    video->pixels = ant_app_alloc(rows, (size_t)video->width);
    ant_fork(ANT_ALL_CLUSTERS, paint_row, &(struct painting){video, paint}, rows);
}

/* From 0 to 255 << shift: between the random values at two corners of a grain. */
static uint32_t noise_on_edge(uint32_t column, uint32_t y, uint64_t seed, unsigned shift) {
    uint64_t corner = (uint64_t)column << 32 | y >> shift;
    uint32_t down = y & ((1U << shift) - 1);
    return (uint32_t)(ant_random(seed, corner) >> 56) * ((1U << shift) - down) +
           (uint32_t)(ant_random(seed, corner + 1) >> 56) * down;
}

void video_add_noise(uint8_t *pixels, size_t count, uint32_t x, uint32_t y, uint64_t seed,
                     unsigned shift, unsigned depth) {
    uint32_t grain = 1U << shift;
    uint32_t right = noise_on_edge(x >> shift, y, seed, shift);
    while (count) {
        uint32_t left = right;
        right = noise_on_edge((x >> shift) + 1, y, seed, shift);
        for (uint32_t across = x % grain; across < grain && count; across++, x++, count--)
            *pixels++ += (left * (grain - across) + right * across) * depth >> (2 * shift + 8);
    }
}

struct direction video_direction(size_t part, size_t parts) {
    double angle = 2 * M_PI * (double)part / (double)parts;
    struct direction sum = {0, 0};
    struct direction term = {1, 0};
    for (int n = 1; n < 40; n++) { /* the series of exp(i angle) */
        sum = (struct direction){sum.x + term.x, sum.y + term.y};
        term = (struct direction){-term.y * angle / n, term.x * angle / n};
    }
    return sum;
}

void video_follow(size_t count, size_t size, video_follow_fn *follow, void *context) {
    struct range own = cluster_share(count, ant_cluster());
    if (own.first == own.end)
        return;
    size_t fit = larger(1, ant_heap_info(ANT_CLUSTER).available / size);
    void *room = scratch_or_dram(smaller(fit, extent_of(own)) * size);
    for (size_t first = own.first; first < own.end; first += fit)
        follow(context, room, (struct range){first, smaller(first + fit, own.end)});
    ant_free(room);
}

bool video_check_tracks(bool all_found, double worst_error, const ant_parameter_t *parameters) {
    ant_result_real("worst_error", worst_error);
    for (; parameters->name; parameters++)
        if (ant_app_given(parameters->name) && strcmp(parameters->name, "seed") != 0)
            return true;
    return all_found && worst_error <= 2;
}

void video_output(const struct video *video, struct box *boxes, size_t count) {
    size_t frames = (size_t)video->frames;
    ant_app_output((ant_array_t){ANT_I32, count, sizeof *boxes / sizeof(int32_t), boxes});
    ant_app_output(
        (ant_array_t){ANT_U8, frames * (size_t)video->height, (size_t)video->width, video->pixels});
    ant_app_output((ant_array_t){ANT_U8, frames, 0, video->pixels});
}
