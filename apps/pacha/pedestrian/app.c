#include "apps/pacha/pedestrian/pedestrian.h"

#include <string.h>

static struct pedestrian job;

static const ant_parameter_t parameters[] = {
    VIDEO_PARAMETERS(job.video, "32 640", "64 480", "1 1 4 8 32 128"),
    {"scale_step", "from one size of window to the next", "1.1", .real = &job.scale_step,
     .min = 1.01, .max = 4},
    {"neighbours", "a box needs more hits than this; 0 keeps every hit", "3",
     .integer = &job.neighbours, .max = PEDESTRIAN_MAX_HITS},
    {0},
};

/* A generated frame has a dark figure in each of its plots, on mottled ground. */
enum { PLOT_WIDTH = 160, PLOT_HEIGHT = 160, UNITS = 64 /* in a figure's height */ };

static const struct ellipse {
    int x, y, half_width, half_height;
} figure[] = {{0, 5, 4, 5}, {0, 19, 10, 8}, {0, 30, 9, 12}, {-4, 47, 4, 17}, {4, 47, 4, 17}};

/* The plot's row at `y`, where the figure is `tall` and starts at `top`. */
static void paint_figure(uint8_t *row, int width, int y, int middle, int top, int tall) {
    for (const struct ellipse *e = figure; e < figure + sizeof figure / sizeof *figure; e++) {
        int64_t a = e->half_width * tall;
        int64_t b = e->half_height * tall;
        int64_t dy = (y - top) * UNITS - e->y * tall;
        for (int x = 0; x < width && dy * dy <= b * b; x++) {
            int64_t dx = (x - middle) * UNITS - e->x * tall;
            if (dx * dx * b * b + dy * dy * a * a <= a * a * b * b)
                row[x] = 40;
        }
    }
}

static int plot_side(int64_t side, int max) {
    return side < max ? (int)side : max;
}

static void paint(uint8_t *row, int frame, int y) {
    uint64_t seed = (uint64_t)job.video.seed;
    size_t width = (size_t)job.video.width;
    memset(row, 110, width);
    video_add_noise(row, width, 0, (uint32_t)y, seed, 5, 80);
    video_add_noise(row, width, 0, (uint32_t)y, ~seed, 3, 50);

    int wide = plot_side(job.video.width, PLOT_WIDTH);
    int high = plot_side(job.video.height, PLOT_HEIGHT);
    if (y / high >= job.video.height / high)
        return;
    for (int left = 0; left + wide <= job.video.width; left += wide) {
        uint64_t draw = ant_random(seed + 1, (uint64_t)(y / high) << 32 | (uint64_t)left);
        int tall = high < PLOT_HEIGHT ? high * 3 / 4 : 56 + (int)(draw % 48);
        int walked = (int)((draw >> 32) % 64) + 2 * frame;
        int middle = wide < PLOT_WIDTH ? wide / 2 : wide / 2 - 32 + walked % 64;
        paint_figure(row + left, wide, y % high, middle, (high - tall) / 2, tall);
    }
}

static void read(void) {
    video_read(&job.video);
}

static uint64_t plan(void) {
    job.cascade = pedestrian_cascade();
    return video_plan(&job.video) + pedestrian_plan(&job);
}

static void setup(void) {
    job.cascade = pedestrian_cascade();
    pedestrian_validate(&job.cascade);
    video_setup(&job.video, paint);
    pedestrian_prepare(&job);
}

static void run(void) {
    pedestrian_run(&job);
    video_output(&job.video, job.boxes, job.box_count);
}

static bool check(void) {
    return pedestrian_check(&job);
}

ANT_APP(pedestrian, .summary = "pedestrians, by a cascade: threads, then ARTM tasks",
        .check_summary = "every hit, a sample of other windows, and the boxes, by a plain version",
        .parameters = parameters, .input = "scene", .output = "boxes", .read = read, .plan = plan,
        .setup = setup, .run = run, .check = check);
