#include "apps/rodinia/leukocyte/leukocyte.h"

#include <math.h>
#include <string.h>

static struct leukocyte job;
static int64_t cells;
static double threshold;

static const ant_parameter_t parameters[] = {
    VIDEO_PARAMETERS(job.video, "32 640 640 640 1280 2560", "24 219 219 219 438 876", "2 3 10 25"),
    {"cells", "to plant, if there is room", "1 36 36 36 144 576", .integer = &cells,
     .max = LEUKOCYTE_MAX_CELLS, .from_input = true},
    {"threshold", "the least mean^2/variance of a cell", "3", .real = &threshold, .min = 0.01,
     .max = 250},
    {"iterations", "of each field", "2 24", .integer = &job.iterations, .max = 1000},
    {"flow", "which way the cells roll", "right", .choice = &job.flow,
     .choices = "right left down up"},
    {0},
};

/* Generated cells are bright discs, which roll to the right in lanes. */
enum { LANE = 54, MIN_ROOM = 24, FASTEST = 3 /* pixels a frame */ };

static struct { int lanes, lane_height, per_lane, spacing, travel, count; } vessel;

struct disc {
    int32_t x, y, radius; /* in 16ths of a pixel */
};

static void lay_out_vessel(void) {
    int width = (int)job.video.width;
    int height = (int)job.video.height;
    vessel.lanes = clamped(height / LANE, 1, height);
    vessel.lane_height = height / vessel.lanes;
    vessel.travel = clamped(FASTEST * ((int)job.video.frames - 1), 0, width / 10);
    int room = height < MIN_ROOM ? 0 : (width - vessel.travel) / MIN_ROOM;
    vessel.count = clamped((int)cells, 0, room * vessel.lanes);
    vessel.per_lane = clamped((vessel.count + vessel.lanes - 1) / vessel.lanes, 1, width);
    vessel.spacing = (width - vessel.travel) / vessel.per_lane;
}

static struct disc planted(int cell, int frame) {
    uint64_t seed = (uint64_t)job.video.seed;
    int lane = cell / vessel.per_lane;
    uint32_t draw = (uint32_t)ant_random(seed + 1, (uint64_t)cell);
    uint32_t wobble = (uint32_t)ant_random(seed + 2, (uint64_t)cell << 32 | (uint64_t)frame);
    int speed = 8 + (int)(ant_random(seed + 3, (uint64_t)lane) % 9); /* of 16 */
    int room = clamped(vessel.spacing, 0, vessel.lane_height) / 2 - 6;
    int sizes = 16 * (clamped(room, SMALLEST_CIRCLE, LARGEST_CIRCLE) - SMALLEST_CIRCLE) + 1;
    int rolled = frame ? speed * vessel.travel * frame / ((int)job.video.frames - 1) : 0;
    return (struct disc){
        (2 * (cell % vessel.per_lane) + 1) * 8 * vessel.spacing + rolled - (int)(wobble % 12),
        (2 * lane + 1) * 8 * vessel.lane_height - (int)(wobble / 12 % 16),
        16 * SMALLEST_CIRCLE + (int)(draw % (uint32_t)sizes),
    };
}

static void paint(uint8_t *row, int frame, int y) {
    uint64_t seed = (uint64_t)job.video.seed;
    size_t width = (size_t)job.video.width;
    memset(row, 50, width);
    video_add_noise(row, width, 0, (uint32_t)y, seed, 5, 50);
    video_add_noise(row, width, 0, (uint32_t)y, seed + 4 + (uint64_t)frame, 1, 16);
    int first = y / vessel.lane_height * vessel.per_lane;
    for (int cell = first; cell < first + vessel.per_lane && cell < vessel.count; cell++) {
        struct disc disc = planted(cell, frame);
        int dy = 16 * y - disc.y;
        int end = clamped((disc.x + disc.radius) / 16 + 3, 0, (int)width);
        for (int x = clamped((disc.x - disc.radius) / 16 - 2, 0, end); x < end; x++) {
            int dx = 16 * x - disc.x;
            /* Near the rim this is the depth inside it. The rim is 3 pixels wide. */
            int depth = (disc.radius * disc.radius - dx * dx - dy * dy) / (2 * disc.radius);
            row[x] += clamped(depth + 24, 0, 48) * 2;
        }
    }
}

static void read(void) {
    video_read(&job.video);
}

static uint64_t plan(void) {
    uint64_t cell =
        sizeof *job.found + (uint64_t)job.video.frames * (sizeof *job.snakes + sizeof *job.boxes);
    return video_plan(&job.video) + 2 * (uint64_t)(job.video.width * job.video.height) +
           LEUKOCYTE_MAX_CELLS * cell + LEUKOCYTE_CHECK_BYTES;
}

static void setup(void) {
    lay_out_vessel();
    video_setup(&job.video, paint);
    job.min_score = (int32_t)ceil(16 * sqrt(threshold));
    for (size_t i = 0; i < CIRCLE_POINTS; i++) {
        struct direction vector = video_direction(i, CIRCLE_POINTS);
        job.circle[i] =
            (struct vector){(int32_t)lrint(256 * vector.x), (int32_t)lrint(256 * vector.y)};
    }
    size_t max = (size_t)job.video.frames * LEUKOCYTE_MAX_CELLS;
    job.scores = ant_app_alloc((size_t)job.video.height, (size_t)job.video.width);
    job.peaks = ant_app_alloc((size_t)job.video.height, (size_t)job.video.width);
    job.found = ant_app_alloc(LEUKOCYTE_MAX_CELLS, sizeof *job.found);
    job.snakes = ant_app_alloc(max, sizeof *job.snakes);
    job.boxes = ant_app_alloc(max, sizeof *job.boxes);
}

static void run(void) {
    leukocyte_detect(&job);
    leukocyte_track(&job);
    video_output(&job.video, job.boxes, job.cells * (size_t)job.video.frames);
}

/* Squared, in 16ths of a pixel. */
static int64_t miss(struct disc disc, const struct box *box) {
    int64_t dx = 16 * box->x + 8 * (box->width - 1) - disc.x;
    int64_t dy = 16 * box->y + 8 * (box->height - 1) - disc.y;
    return dx * dx + dy * dy;
}

/* A planted cell's track is the one that starts nearest to it. */
static double worst_error(void) {
    int64_t worst = 0;
    for (int cell = 0; cell < vessel.count && job.cells; cell++) {
        struct disc start = planted(cell, 0);
        const struct box *track = job.boxes;
        for (const struct box *box = job.boxes; box < job.boxes + job.cells; box++)
            track = miss(start, box) < miss(start, track) ? box : track;
        for (int frame = 0; frame < job.video.frames; frame++) {
            int64_t error = miss(planted(cell, frame), &track[(size_t)frame * job.cells]);
            worst = error > worst ? error : worst;
        }
    }
    return sqrt((double)worst) / 16;
}

static bool check(void) {
    bool right = leukocyte_check(&job);
    if (!video_is_generated())
        return right;
    ant_result_integer("planted", vessel.count);
    return video_check_tracks(job.cells == (size_t)vessel.count, worst_error(), parameters) &&
           right;
}

ANT_APP(leukocyte, .summary = "round cells, found by their gradients and tracked by snakes",
        .check_summary =
            "every peak, and samples of scores and steps, by a plain version; planted tracks",
        .parameters = parameters, .input = "frames", .output = "boxes", .read = read, .plan = plan,
        .setup = setup, .run = run, .check = check);
