/* Checks, by the definition: a sample of the scores; that the cells are the peaks of all scores;
 * every box against its snake; and a sample of the snakes' steps from one frame to the next. */
#include "apps/rodinia/leukocyte/leukocyte.h"

#include <math.h>
#include <string.h>

enum { SCORES_SAMPLED = 61, STEPS_SAMPLED = 5 }; /* one in this many */

typedef int16_t grid[FIELD_SIDE][FIELD_SIDE];

struct checker {
    const struct leukocyte *job;
    grid *grids; /* three for each hart */
    ant_atomic_t peaks, sampled, wrong;
};

static int pixel(const struct video *video, size_t frame, int x, int y) {
    return video_row(
        video, frame,
        (size_t)clamped(y, 0, (int)video->height - 1))[clamped(x, 0, (int)video->width - 1)];
}

static struct vector gradient(const struct video *video, size_t frame, int x, int y) {
    return (struct vector){pixel(video, frame, x + 1, y) - pixel(video, frame, x - 1, y),
                           pixel(video, frame, x, y + 1) - pixel(video, frame, x, y - 1)};
}

static int nearest(int in_256ths) {
    return (in_256ths + 128) >> 8;
}

static int score_of(const struct leukocyte *job, int x, int y, int *best_radius) {
    int64_t best = -1;
    for (int radius = SMALLEST_CIRCLE; radius <= LARGEST_CIRCLE; radius += 2) {
        int64_t n = CIRCLE_POINTS;
        int64_t sum = 0;
        int64_t squares = 0;
        for (int i = 0; i < n; i++) {
            struct vector vector = job->circle[i];
            struct vector g = gradient(&job->video, 0, x + nearest(radius * vector.x),
                                       y + nearest(radius * vector.y));
            int64_t slope = g.x * nearest(16 * vector.x) + g.y * nearest(16 * vector.y);
            sum += slope;
            squares += slope * slope;
        }
        int64_t rating = 256 * sum * sum / (n * squares - sum * sum + 1024 * n * n);
        if (rating > best) {
            best = rating;
            *best_radius = radius;
        }
    }
    return (int)fmin(sqrt((double)best), 255);
}

static bool is_cell(const struct leukocyte *job, int x, int y) {
    int width = (int)job->video.width;
    int own = job->scores[y * width + x];
    if (own < job->min_score)
        return false;
    for (int v = y - PEAK_REACH; v <= y + PEAK_REACH; v++) {
        for (int u = x - PEAK_REACH; u <= x + PEAK_REACH; u++) {
            if (u < 0 || v < 0 || u >= width || v >= job->video.height ||
                (u - x) * (u - x) + (v - y) * (v - y) > PEAK_REACH * PEAK_REACH)
                continue;
            int other = job->scores[v * width + u];
            if (other > own || (other == own && (v < y || (v == y && u < x))))
                return false;
        }
    }
    return true;
}

static void check_row(void *argument, size_t y) {
    struct checker *checker = argument;
    const struct leukocyte *job = checker->job;
    size_t width = (size_t)job->video.width;
    int radius;
    for (size_t x = 0; x < width; x++) {
        if (is_cell(job, (int)x, (int)y))
            ant_atomic_add(&checker->peaks, 1);
        if ((x + 23 * y) % SCORES_SAMPLED)
            continue;
        ant_atomic_add(&checker->sampled, 1);
        if (job->scores[y * width + x] != score_of(job, (int)x, (int)y, &radius))
            ant_atomic_store(&checker->wrong, true);
    }
}

/* It lies on a peak that comes after the last cell's, and is that peak's best circle. */
static bool starts_right(const struct leukocyte *job, size_t cell) {
    const struct snake *snake = &job->snakes[cell];
    int x = clamped(snake->centre.x / 256, 0, (int)job->video.width - 1);
    int y = clamped(snake->centre.y / 256, 0, (int)job->video.height - 1);
    int radius = 0;
    bool right =
        is_cell(job, x, y) && job->scores[y * job->video.width + x] == score_of(job, x, y, &radius);
    struct snake wanted = {{256 * x, 256 * y}, .rest = 256 * radius};
    for (int ray = 0; ray < SNAKE_RAYS; ray++)
        wanted.radii[ray] = wanted.rest;
    struct vector last = cell ? snake[-1].centre : (struct vector){0, -1};
    return right && memcmp(snake, &wanted, sizeof wanted) == 0 &&
           (last.y < 256 * y || (last.y == 256 * y && last.x < 256 * x));
}

static int next_value(grid field, int edge, int x, int y, struct vector flow) {
    int change = -(edge * (field[y][x] - edge) / 4096);
#pragma GCC unroll 9
    for (int i = 0; i < 9; i++) {
        int rise = field[y + i / 3 - 1][x + i % 3 - 1] - field[y][x];
        int with_flow = rise * ((i % 3 - 1) * flow.x + (i / 3 - 1) * flow.y);
        change += with_flow > 0 ? 2 * rise : with_flow == 0 ? rise : 0;
    }
    return clamped(field[y][x] + (13 * change >> 8), edge, INT16_MAX);
}

/* Returns the one of the grids that holds the field. */
static grid *make_field(const struct leukocyte *job, size_t frame, struct vector corner,
                        grid *grids) {
    static const struct vector flows[] = {
        [FLOW_RIGHT] = {1, 0}, [FLOW_LEFT] = {-1, 0}, [FLOW_DOWN] = {0, 1}, [FLOW_UP] = {0, -1}};
    int strongest = 1;
    for (int y = 0; y < FIELD_SIDE; y++) {
        for (int x = 0; x < FIELD_SIDE; x++) {
            struct vector g = gradient(&job->video, frame, corner.x + x, corner.y + y);
            grids[2][y][x] = (int16_t)sqrt(g.x * g.x + g.y * g.y);
            strongest = clamped(grids[2][y][x], strongest, INT16_MAX);
        }
    }
    for (int y = 0; y < FIELD_SIDE; y++)
        for (int x = 0; x < FIELD_SIDE; x++)
            grids[2][y][x] = (int16_t)(FIELD_TOP / strongest * grids[2][y][x]);
    memcpy(grids[0], grids[2], sizeof(grid));
    memcpy(grids[1], grids[2], sizeof(grid));
    for (int i = 0; i < job->iterations; i++)
        for (int y = 1; y < FIELD_SIDE - 1; y++)
            for (int x = 1; x < FIELD_SIDE - 1; x++)
                grids[1 - i % 2][y][x] =
                    (int16_t)next_value(grids[i % 2], grids[2][y][x], x, y, flows[job->flow]);
    return &grids[job->iterations % 2];
}

/* The field between its points, times 65536. */
static int64_t height_at(grid field, int x, int y) {
    int64_t height = 0;
    for (int i = 0; i < 4; i++) {
        int64_t share =
            (int64_t)(i % 2 ? x % 256 : 256 - x % 256) * (i / 2 ? y % 256 : 256 - y % 256);
        height += share * field[y / 256 + i / 2][x / 256 + i % 2];
    }
    return height;
}

static int along(int centre, int radius, int vector) {
    return centre + (radius * vector >> 8);
}

static struct snake stepped(const struct leukocyte *job, struct snake snake, size_t frame,
                            grid *grids) {
    struct vector corner = {nearest(snake.centre.x) - FIELD_REACH,
                            nearest(snake.centre.y) - FIELD_REACH};
    grid *field = make_field(job, frame, corner, grids);
    int last = 256 * (FIELD_SIDE - 3);
    for (int step = 0; step < SNAKE_STEPS; step++) {
        int sum_x = 0;
        int sum_y = 0;
        for (int ray = 0; ray < SNAKE_RAYS; ray++) {
            struct vector vector = job->circle[ray * CIRCLE_POINTS / SNAKE_RAYS];
            int radius = snake.radii[ray];
            int x = clamped(along(snake.centre.x - 256 * corner.x, radius, vector.x), 256, last);
            int y = clamped(along(snake.centre.y - 256 * corner.y, radius, vector.y), 256, last);
            int dx = (int)((height_at(*field, x + 256, y) - height_at(*field, x - 256, y)) >> 16);
            int dy = (int)((height_at(*field, x, y + 256) - height_at(*field, x, y - 256)) >> 16);
            snake.radii[ray] =
                radius + (dx * vector.x + dy * vector.y) / (128 * 256) - (radius - snake.rest) / 4;
            sum_x += dx;
            sum_y += dy;
        }
        snake.centre.x =
            clamped(snake.centre.x + sum_x / 512, 0, 256 * (int)job->video.width - 256);
        snake.centre.y =
            clamped(snake.centre.y + sum_y / 512, 0, 256 * (int)job->video.height - 256);
    }
    return snake;
}

static bool box_is_right(const struct leukocyte *job, const struct snake *snake, struct box box) {
    int touched = 0;
    for (int ray = 0; ray < SNAKE_RAYS; ray++) {
        struct vector vector = job->circle[ray * CIRCLE_POINTS / SNAKE_RAYS];
        int x = nearest(along(snake->centre.x, snake->radii[ray], vector.x)) - box.x;
        int y = nearest(along(snake->centre.y, snake->radii[ray], vector.y)) - box.y;
        if (x < 0 || y < 0 || x >= box.width || y >= box.height)
            return false;
        touched |=
            (x == 0) | (y == 0) << 1 | (x == box.width - 1) << 2 | (y == box.height - 1) << 3;
    }
    return touched == 15;
}

static void check_snake(void *argument, size_t index) {
    struct checker *checker = argument;
    const struct leukocyte *job = checker->job;
    const struct snake *snake = &job->snakes[index];
    size_t frame = index / job->cells;
    size_t cell = index % job->cells;
    bool right =
        (size_t)job->boxes[index].frame == frame && box_is_right(job, snake, job->boxes[index]);
    if (frame == 0) {
        right &= starts_right(job, cell);
    } else if ((cell + frame) % STEPS_SAMPLED == 1) {
        struct snake wanted =
            stepped(job, job->snakes[index - job->cells], frame, checker->grids + 3 * ant_hart());
        right &= memcmp(snake, &wanted, sizeof wanted) == 0;
    }
    if (!right)
        ant_atomic_store(&checker->wrong, true);
}

bool leukocyte_check(const struct leukocyte *job) {
    size_t count = job->cells * (size_t)job->video.frames;
    struct leukocyte own = *job; /* with its own table of the circle */
    for (int i = 0; i < CIRCLE_POINTS; i++) {
        double angle = 2 * M_PI * i / CIRCLE_POINTS;
        own.circle[i] =
            (struct vector){(int32_t)lround(256 * cos(angle)), (int32_t)lround(256 * sin(angle))};
    }
    struct checker checker = {&own, .grids = ant_app_alloc(3 * ant_harts(), sizeof(grid))};
    ant_fork(ANT_ALL_CLUSTERS, check_row, &checker, (size_t)job->video.height);
    ant_fork(ANT_ALL_CLUSTERS, check_snake, &checker, count);
    ant_app_sampled((double)ant_atomic_load(&checker.sampled) /
                    (double)(job->video.width * job->video.height));
    ant_result_integer("cells", (int64_t)job->cells);
    ant_result_crc32("crc32", job->boxes, count * sizeof *job->boxes);
    return ant_atomic_load(&checker.peaks) == job->cells && !ant_atomic_load(&checker.wrong);
}
