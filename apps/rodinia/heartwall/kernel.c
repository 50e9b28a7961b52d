/* Each cluster keeps its points' templates in scratch, and takes them through all the frames. A
 * task tries one row of places in one point's window. */
#include "apps/rodinia/heartwall/heartwall.h"

#include <math.h>

/* One multiplication serves two places, LANE apart, in the halves of a word. */
enum { LANE = 16, WHITE = 16 /* a template's units in a grey level */ };

struct match {
    double score;
    int32_t x, y;
};

struct point {
    struct box box;
    struct box window; /* what of it lies in the frame */
    int64_t template_sum;
    uint16_t *pattern;
    uint8_t *pixels;     /* the window's, the job's `window` apart; the rest has no meaning */
    struct match best[]; /* in each row of places */
};

struct batch {
    struct heartwall job;
    size_t places; /* along a side of a whole window */
    size_t point_size;
    char *room;
    struct range points;
    int32_t frame;
};

static struct point *point_at(const struct batch *batch, size_t index) {
    return (struct point *)(batch->room + index * batch->point_size);
}

/* Ties go to the place that is nearest to the last one, and then to the first. */
static void consider(struct match *best, struct match other, const struct box *last) {
    if (other.score == best->score) {
        int32_t dx = other.x - last->x;
        int32_t dy = other.y - last->y;
        int32_t best_dx = best->x - last->x;
        int32_t best_dy = best->y - last->y;
        if (dx * dx + dy * dy < best_dx * best_dx + best_dy * best_dy)
            *best = other;
    } else if (other.score > best->score) {
        *best = other;
    }
}

/* The sums of products at 2 * LANE places from `pixels` on. */
static __attribute__((noinline)) void correlate(uint32_t *products, const uint16_t *pattern,
                                                size_t side, const uint8_t *pixels, size_t stride) {
    uint64_t pairs[HEARTWALL_LARGEST_TEMPLATE + LANE - 1] = {0};
    uint64_t sums[LANE] = {0};
    for (size_t y = 0; y < side; y++, pixels += stride) {
#pragma GCC unroll 4
        for (size_t x = 0; x < side + LANE - 1; x++)
            pairs[x] = pixels[x] | (uint64_t)pixels[x + LANE] << 32;
        for (size_t x = 0; x < side; x++) {
            uint64_t weight = *pattern++;
#pragma GCC unroll 16
            for (size_t i = 0; i < LANE; i++)
                sums[i] += weight * pairs[x + i];
        }
    }
#pragma GCC unroll 16
    for (size_t i = 0; i < LANE; i++) {
        products[i] = (uint32_t)sums[i];
        products[i + LANE] = (uint32_t)(sums[i] >> 32);
    }
}

struct moments {
    int32_t sum, squares;
};

static struct moments column_at(const uint8_t *pixel, size_t side, size_t stride) {
    struct moments column = {0, 0};
#pragma GCC unroll 8
    for (size_t y = 0; y < side; y++, pixel += stride) {
        column.sum += *pixel;
        column.squares += *pixel * *pixel;
    }
    return column;
}

static void try_row(void *argument, size_t task) {
    const struct batch *batch = argument;
    struct point *point = point_at(batch, task / batch->places);
    size_t row = task % batch->places;
    size_t side = (size_t)batch->job.side;
    size_t stride = (size_t)batch->job.window;
    const uint8_t *pixels = point->pixels + row * stride;
    point->best[row] = (struct match){.score = -INFINITY};
    if (row + side > (size_t)point->window.height)
        return;

    struct moments before[HEARTWALL_LARGEST_WINDOW + 1] = {{0, 0}}; /* each column */
    for (size_t x = 0; x < (size_t)point->window.width; x++) {
        struct moments column = column_at(pixels + x, side, stride);
        before[x + 1] =
            (struct moments){before[x].sum + column.sum, before[x].squares + column.squares};
    }
    uint32_t products[2 * LANE];
    int64_t area = (int64_t)(side * side);
    for (size_t x = 0; x + side <= (size_t)point->window.width; x++) {
        if (x % (2 * LANE) == 0)
            correlate(products, point->pattern, side, pixels + x, stride);
        int64_t sum = before[x + side].sum - before[x].sum;
        int64_t spread = area * (before[x + side].squares - before[x].squares) - sum * sum;
        int64_t together = area * products[x % (2 * LANE)] - point->template_sum * sum;
        /* The template's own spread is the same everywhere, and is left out. */
        struct match match = {spread ? (double)together / sqrt((double)spread) : 0,
                              point->window.x + (int32_t)x, point->window.y + (int32_t)row};
        consider(&point->best[row], match, &point->box);
    }
}

static void fetch_window(const struct batch *batch, struct point *point, int32_t frame) {
    const struct video *video = &batch->job.video;
    int32_t reach = (int32_t)batch->places / 2;
    struct box box = point->box;
    int32_t left = clamped(box.x - reach, 0, box.x);
    int32_t top = clamped(box.y - reach, 0, box.y);
    int32_t width = clamped(box.x + box.width + reach, 0, (int32_t)video->width) - left;
    int32_t height = clamped(box.y + box.height + reach, 0, (int32_t)video->height) - top;
    point->window = (struct box){frame, left, top, width, height};
    ant_dma_copy_strided(point->pixels, (size_t)batch->job.window,
                         video_row(video, (size_t)frame, (size_t)top) + left, (size_t)video->width,
                         (size_t)width, (size_t)height);
}

static void update_template(struct point *point, size_t stride, bool afresh) {
    size_t side = (size_t)point->box.width;
    const uint8_t *pixels = point->pixels + (size_t)(point->box.y - point->window.y) * stride +
                            (point->box.x - point->window.x);
    uint16_t *cell = point->pattern;
    uint32_t sum = 0;
    for (size_t y = 0; y < side; y++, pixels += stride) {
        for (size_t x = 0; x < side; x++, cell++) {
            uint32_t seen = WHITE * pixels[x];
            sum += *cell = (uint16_t)(afresh ? seen : (87U * *cell + 13 * seen + 50) / 100);
        }
    }
    point->template_sum = sum;
}

/* Picks the point's best match in this frame, and fetches its window in the next. */
static void next_frame(void *argument, size_t index) {
    const struct batch *batch = argument;
    const struct heartwall *job = &batch->job;
    struct point *point = point_at(batch, index);
    size_t number = batch->points.first + index;
    if (batch->frame == 0) {
        point->pattern = (uint16_t *)(point->best + batch->places);
        point->pixels = (uint8_t *)(point->pattern + job->side * job->side);
        ant_dma_copy(&point->box, &job->starts[number], sizeof point->box);
        fetch_window(batch, point, 0);
    } else {
        struct match best = point->best[0];
        for (size_t row = 1; row < batch->places; row++)
            consider(&best, point->best[row], &point->box);
        point->box =
            (struct box){batch->frame, best.x, best.y, point->box.width, point->box.height};
    }
    if (batch->frame % 10 == 0)
        update_template(point, (size_t)job->window, batch->frame == 0);
    ant_dma_copy(job->boxes + batch->frame * job->points + number, &point->box, sizeof point->box);
    if (batch->frame + 1 < job->video.frames)
        fetch_window(batch, point, batch->frame + 1);
}

static void follow(void *context, void *room, struct range points) {
    struct batch *batch = context;
    size_t count = extent_of(points);
    batch->room = room;
    batch->points = points;
    for (batch->frame = 0; batch->frame < batch->job.video.frames; batch->frame++) {
        if (batch->frame)
            ant_fork(ANT_THIS_CLUSTER, try_row, batch, count * batch->places);
        ant_fork(ANT_THIS_CLUSTER, next_frame, batch, count);
    }
}

static void run_cluster(void *job) {
    struct batch batch = {.job = *(const struct heartwall *)job};
    size_t side = (size_t)batch.job.side;
    size_t window = (size_t)batch.job.window;
    batch.places = window - side + 1;
    size_t pixels = window * window + 2 * LANE; /* correlate() reads on past the last place */
    batch.point_size = round_up(sizeof(struct point) + batch.places * sizeof(struct match) +
                                    side * side * sizeof(uint16_t) + pixels,
                                sizeof(double));
    video_follow((size_t)batch.job.points, batch.point_size, follow, &batch);
}

void heartwall_run(const struct heartwall *job) {
    ant_on_clusters(run_cluster, (void *)job);
}
