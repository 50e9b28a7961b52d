/* Tracking. Each cluster takes its cells through all the frames. In a frame, a task for each cell
 * finds the edges around it; tasks for rows spread them into a motion gradient vector flow field;
 * and a task for each cell lets its snake climb that field. */
#include "apps/rodinia/leukocyte/leukocyte.h"

#include <math.h>
#include <stdlib.h>

enum { SIDE = FIELD_SIDE, PATCH = SIDE + 2, INNER = SIDE - 2 };

struct cell {
    struct snake snake;
    struct vector corner; /* of the field in the frame, in pixels */
    uint8_t patch[PATCH * PATCH];
    int16_t edges[SIDE * SIDE];
    int16_t fields[2][SIDE * SIDE]; /* iterations go from one to the other; the border stays */
};

struct batch {
    struct leukocyte job;
    const uint32_t *found;
    struct cell *cells;
    size_t first;
    int32_t frame, iteration;
};

/* The field's pixels and a ring around them. Beyond the frame, the nearest pixel repeats. */
static void fetch_patch(const struct batch *batch, struct cell *cell) {
    const struct video *video = &batch->job.video;
    cell->corner = (struct vector){((cell->snake.centre.x + 128) >> 8) - FIELD_REACH,
                                   ((cell->snake.centre.y + 128) >> 8) - FIELD_REACH};
    int32_t x = cell->corner.x - 1;
    int32_t y = cell->corner.y - 1;
    int32_t left = clamped(-x, 0, PATCH);
    int32_t top = clamped(-y, 0, PATCH);
    int32_t right = clamped((int32_t)video->width - x, 0, PATCH);
    int32_t bottom = clamped((int32_t)video->height - y, 0, PATCH);
    ant_dma_copy_strided(cell->patch + top * PATCH + left, PATCH,
                         video_row(video, (size_t)batch->frame, (size_t)y + (size_t)top) +
                             (x + left),
                         (size_t)video->width, (size_t)(right - left), (size_t)(bottom - top));
    if (right - left == PATCH && bottom - top == PATCH)
        return;
    for (int32_t row = 0; row < PATCH; row++) {
        const uint8_t *from = cell->patch + clamped(row, top, bottom - 1) * PATCH;
        for (int32_t i = 0; i < PATCH; i++)
            cell->patch[row * PATCH + i] = from[clamped(i, left, right - 1)];
    }
}

static void find_edges(void *argument, size_t index) {
    const struct batch *batch = argument;
    struct cell *cell = &batch->cells[index];
    fetch_patch(batch, cell);
    int32_t strongest = 1;
    for (size_t y = 0; y < SIDE; y++) {
        const uint8_t *at = cell->patch + (y + 1) * PATCH + 1;
        for (size_t x = 0; x < SIDE; x++, at++) {
            int32_t dx = at[1] - at[-1];
            int32_t dy = at[PATCH] - at[-PATCH];
            int32_t edge = (int32_t)sqrtf((float)(dx * dx + dy * dy));
            cell->edges[y * SIDE + x] = (int16_t)edge;
            strongest = edge > strongest ? edge : strongest;
        }
    }
    int32_t gain = FIELD_TOP / strongest;
    for (size_t i = 0; i < SIDE * SIDE; i++)
        cell->fields[0][i] = cell->fields[1][i] = cell->edges[i] = (int16_t)(cell->edges[i] * gain);
}

static inline int32_t above_zero(int32_t value) {
    return value & ~(value >> 31);
}

static inline int32_t below_zero(int32_t value) {
    return value & value >> 31;
}

/* A point rises towards higher ones downstream, and sinks towards lower ones upstream. So an edge
 * spreads against the flow, to where the snake was left. */
static inline void spread(int16_t *restrict out, const int16_t *in, const int16_t *edges,
                          ptrdiff_t ahead, ptrdiff_t aside) {
    for (const int16_t *end = in + INNER; in < end; in++) {
        int32_t here = *in;
        int32_t edge = *edges++;
        int32_t along = 0;
#pragma GCC unroll 3
        for (ptrdiff_t i = -1; i <= 1; i++)
            along +=
                above_zero(in[i * aside + ahead] - here) + below_zero(in[i * aside - ahead] - here);
        int32_t across = in[aside] + in[-aside] - 2 * here;
        int32_t pull = edge * (here - edge) >> 12;
        int32_t next = here + ((2 * along + across - pull) * 13 >> 8);
        *out++ = (int16_t)(next > edge ? next : edge);
    }
}

static void spread_row(void *argument, size_t task) {
    const struct batch *batch = argument;
    struct cell *cell = &batch->cells[task / INNER];
    size_t first = (task % INNER + 1) * SIDE + 1;
    const int16_t *in = cell->fields[batch->iteration % 2] + first;
    int16_t *out = cell->fields[(batch->iteration + 1) % 2] + first;
    const int16_t *edges = cell->edges + first;
    /* Constants, so that each neighbour is one load. */
    if (batch->job.flow == FLOW_RIGHT)
        spread(out, in, edges, 1, SIDE);
    else if (batch->job.flow == FLOW_LEFT)
        spread(out, in, edges, -1, SIDE);
    else if (batch->job.flow == FLOW_DOWN)
        spread(out, in, edges, SIDE, 1);
    else
        spread(out, in, edges, -SIDE, 1);
}

static struct vector tip_of(const struct snake *snake, const struct vector *circle, size_t ray) {
    return (struct vector){snake->centre.x + (snake->radii[ray] * circle[2 * ray].x >> 8),
                           snake->centre.y + (snake->radii[ray] * circle[2 * ray].y >> 8)};
}

/* The difference of the points on either side, between four points of the field. */
static int32_t slope_at(const int16_t *field, struct vector at, ptrdiff_t side) {
    const int16_t *p = field + (at.y >> 8) * SIDE + (at.x >> 8);
    int32_t x = at.x & 255;
    int32_t y = at.y & 255;
    int32_t upper = (p[side] - p[-side]) * (256 - x) + (p[1 + side] - p[1 - side]) * x;
    p += SIDE;
    int32_t lower = (p[side] - p[-side]) * (256 - x) + (p[1 + side] - p[1 - side]) * x;
    return (upper * (256 - y) + lower * y) >> 16;
}

static void climb(const struct leukocyte *job, struct cell *cell) {
    const int16_t *field = cell->fields[job->iterations % 2];
    struct snake *snake = &cell->snake;
    struct vector force = {0, 0};
    for (size_t ray = 0; ray < SNAKE_RAYS; ray++) {
        struct vector tip = tip_of(snake, job->circle, ray);
        tip.x = clamped(tip.x - cell->corner.x * 256, 256, (SIDE - 3) * 256);
        tip.y = clamped(tip.y - cell->corner.y * 256, 256, (SIDE - 3) * 256);
        struct vector slope = {slope_at(field, tip, 1), slope_at(field, tip, SIDE)};
        int32_t outward = slope.x * job->circle[2 * ray].x + slope.y * job->circle[2 * ray].y;
        snake->radii[ray] += outward / 32768 + (snake->rest - snake->radii[ray]) / 4;
        force = (struct vector){force.x + slope.x, force.y + slope.y};
    }
    snake->centre.x =
        clamped(snake->centre.x + force.x / 512, 0, ((int32_t)job->video.width - 1) * 256);
    snake->centre.y =
        clamped(snake->centre.y + force.y / 512, 0, ((int32_t)job->video.height - 1) * 256);
}

static void start_snake(const struct batch *batch, struct cell *cell, uint32_t place) {
    uint32_t width = (uint32_t)batch->job.video.width;
    struct snake *snake = &cell->snake;
    snake->centre = (struct vector){(int32_t)(place % width) * 256, (int32_t)(place / width) * 256};
    fetch_patch(batch, cell);
    snake->rest = 256 * leukocyte_radius(batch->job.circle, cell->patch + PATCH * PATCH / 2, PATCH);
    for (size_t ray = 0; ray < SNAKE_RAYS; ray++)
        snake->radii[ray] = snake->rest;
}

static struct box box_around(const struct snake *snake, const struct vector *circle,
                             int32_t frame) {
    struct vector min = snake->centre;
    struct vector max = snake->centre;
    for (size_t ray = 0; ray < SNAKE_RAYS; ray++) {
        struct vector tip = tip_of(snake, circle, ray);
        min = (struct vector){tip.x < min.x ? tip.x : min.x, tip.y < min.y ? tip.y : min.y};
        max = (struct vector){tip.x > max.x ? tip.x : max.x, tip.y > max.y ? tip.y : max.y};
    }
    int32_t x = (min.x + 128) >> 8;
    int32_t y = (min.y + 128) >> 8;
    return (struct box){frame, x, y, ((max.x + 128) >> 8) - x + 1, ((max.y + 128) >> 8) - y + 1};
}

static void place_snake(void *argument, size_t index) {
    const struct batch *batch = argument;
    const struct leukocyte *job = &batch->job;
    struct cell *cell = &batch->cells[index];
    if (batch->frame == 0)
        start_snake(batch, cell, batch->found[batch->first + index]);
    for (int step = 0; batch->frame && step < SNAKE_STEPS; step++)
        climb(job, cell);
    struct box box = box_around(&cell->snake, job->circle, batch->frame);
    size_t place = (size_t)batch->frame * job->cells + batch->first + index;
    ant_dma_copy(&job->snakes[place], &cell->snake, sizeof cell->snake);
    ant_dma_copy(&job->boxes[place], &box, sizeof box);
}

static void follow(void *context, void *room, struct range cells) {
    struct batch *batch = context;
    size_t count = extent_of(cells);
    batch->cells = room;
    batch->first = cells.first;
    batch->frame = 0;
    ant_fork(ANT_THIS_CLUSTER, place_snake, batch, count);
    while (++batch->frame < batch->job.video.frames) {
        ant_fork(ANT_THIS_CLUSTER, find_edges, batch, count);
        for (batch->iteration = 0; batch->iteration < batch->job.iterations; batch->iteration++)
            ant_fork(ANT_THIS_CLUSTER, spread_row, batch, count * INNER);
        ant_fork(ANT_THIS_CLUSTER, place_snake, batch, count);
    }
}

static int ascending(const void *a, const void *b) {
    return (int)*(const uint32_t *)a - (int)*(const uint32_t *)b;
}

static void track_cluster(void *job) {
    struct batch batch = {.job = *(const struct leukocyte *)job};
    uint32_t *found = ant_app_scratch(batch.job.cells * sizeof *found);
    ant_dma_copy(found, batch.job.found, batch.job.cells * sizeof *found);
    qsort(found, batch.job.cells, sizeof *found, ascending);
    batch.found = found;
    video_follow(batch.job.cells, sizeof(struct cell), follow, &batch);
    ant_free(found);
}

void leukocyte_track(const struct leukocyte *job) {
    if (job->cells)
        ant_on_clusters(track_cluster, (void *)job);
}
