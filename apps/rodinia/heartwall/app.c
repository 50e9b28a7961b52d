#include "apps/rodinia/heartwall/heartwall.h"

#include <math.h>

static struct heartwall job;
static double centre_x, centre_y, radius;

static const ant_parameter_t parameters[] = {
    VIDEO_PARAMETERS(job.video, "56 656", "52 744", "3 2 10 20 50 104"),
    {"points", "to track, on two rings", "4 51", .integer = &job.points, .min = 1, .max = 4096},
    {"template", "its side, odd", "13 51", .integer = &job.side, .min = 3,
     .max = HEARTWALL_LARGEST_TEMPLATE},
    {"window", "the side of what is searched, odd", "21 81", .integer = &job.window, .min = 3,
     .max = HEARTWALL_LARGEST_WINDOW},
    {"centre_x", "of the rings, as a part of the width", "0.5", .real = &centre_x, .max = 1},
    {"centre_y", "likewise, of the height", "0.5", .real = &centre_y, .max = 1},
    {"radius", "of the outer ring, as a part of the shorter side", "0.3", .real = &radius,
     .max = 1},
    {0},
};

/* A generated heart is speckle with a bright wall. In a beat of 20 frames it shrinks about the
 * frame's middle, moves aside, and comes back. */
struct pose {
    double scale, x, y; /* of the middle */
};

static struct pose pose_in(int frame) {
    int beat = frame % 20 < 10 ? frame % 20 : 20 - frame % 20;
    return (struct pose){1 - 0.004 * beat, (double)job.video.width / 2 + 2 * beat,
                         (double)job.video.height / 2 - beat};
}

enum { ORIGIN = 2 * VIDEO_LONGEST_SIDE /* the heart's middle, in the noise */, PIECE = 256 };

static void paint(uint8_t *row, int frame, int y) {
    uint64_t seed = (uint64_t)job.video.seed;
    size_t width = (size_t)job.video.width;
    struct pose pose = pose_in(frame);
    int32_t side = (int32_t)smaller(width, (size_t)job.video.height);
    int32_t down = (int32_t)lrint((y - pose.y) / pose.scale);
    uint32_t step = (uint32_t)(65536 / pose.scale);
    uint32_t at = (uint32_t)((ORIGIN + 0.5 - pose.x / pose.scale) * 65536);
    for (size_t first = 0; first < width; first += PIECE) {
        size_t end = smaller(first + PIECE, width);
        uint8_t speckle[PIECE + PIECE / 8 + 1] = {0};
        uint32_t left = at >> 16;
        video_add_noise(speckle, (end - first) * 9 / 8 + 1, left, (uint32_t)(ORIGIN + down), seed,
                        2, 160);
        for (size_t x = first; x < end; x++, at += step) {
            int32_t across = (int32_t)(at >> 16) - ORIGIN;
            int32_t squared = across * across + down * down;
            bool wall = squared >= side * side / 25 && squared <= side * side / 11;
            row[x] = (uint8_t)(speckle[(at >> 16) - left] + 60 * wall);
        }
    }
    video_add_noise(row, width, 0, (uint32_t)y, seed + 1 + (uint64_t)frame, 1, 30);
}

static void read(void) {
    video_read(&job.video);
}

static uint64_t plan(void) {
    if (job.side % 2 == 0 || job.window % 2 == 0 || job.window < job.side)
        ant_app_refuse("template and window must be odd, and the window no smaller");
    if (job.side > job.video.width || job.side > job.video.height)
        ant_app_refuse("template=%d: it must fit in a frame of %d x %d", (int)job.side,
                       (int)job.video.width, (int)job.video.height);
    uint64_t boxes = (uint64_t)(job.points * (job.video.frames + 1));
    uint64_t templates = (uint64_t)(job.points * job.side * job.side); /* the check's */
    return video_plan(&job.video) + boxes * sizeof(struct box) + templates * sizeof(uint16_t);
}

/* Of 51 points, 20 are on the inner ring and 31 on the outer. */
static struct box start_of(size_t point) {
    size_t inner = (size_t)job.points * 2 / 5;
    struct direction way = point < inner
                               ? video_direction(point, inner)
                               : video_direction(point - inner, (size_t)job.points - inner);
    double width = (double)job.video.width;
    double height = (double)job.video.height;
    double out = radius * fmin(width, height) * (point < inner ? 2.0 / 3 : 1);
    int32_t side = (int32_t)job.side;
    int32_t x = (int32_t)lrint(centre_x * width + out * way.x) - side / 2;
    int32_t y = (int32_t)lrint(centre_y * height + out * way.y) - side / 2;
    return (struct box){0, clamped(x, 0, (int32_t)width - side),
                        clamped(y, 0, (int32_t)height - side), side, side};
}

static void setup(void) {
    size_t points = (size_t)job.points;
    size_t count = points * (size_t)job.video.frames;
    video_setup(&job.video, paint);
    job.starts = ant_app_alloc(points, sizeof *job.starts);
    for (size_t point = 0; point < points; point++)
        job.starts[point] = start_of(point);
    job.boxes = ant_app_alloc(count, sizeof *job.boxes);
    video_output(&job.video, job.boxes, count);
}

static void run(void) {
    heartwall_run(&job);
}

static double worst_error(void) {
    struct pose rest = pose_in(0);
    double half = (double)(job.side - 1) / 2;
    double worst = 0;
    const struct box *box = job.boxes;
    for (int frame = 0; frame < job.video.frames; frame++) {
        struct pose pose = pose_in(frame);
        for (const struct box *start = job.starts; start < job.starts + job.points;
             start++, box++) {
            double dx = pose.x + (start->x + half - rest.x) * pose.scale - (box->x + half);
            double dy = pose.y + (start->y + half - rest.y) * pose.scale - (box->y + half);
            worst = fmax(worst, dx * dx + dy * dy);
        }
    }
    return sqrt(worst);
}

static bool check(void) {
    bool right = heartwall_check(&job);
    return (!video_is_generated() || video_check_tracks(true, worst_error(), parameters)) && right;
}

ANT_APP(
    heartwall, .summary = "points on a heart's wall, tracked by correlation",
    .check_summary = "each match against its neighbours and a sample of the rest; planted tracks",
    .parameters = parameters, .input = "frames", .output = "boxes", .read = read, .plan = plan,
    .setup = setup, .run = run, .check = check);
