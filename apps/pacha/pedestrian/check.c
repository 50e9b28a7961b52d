/* Classifies windows again, each from the frame's own pixels and without integral images: all hits,
 * and a sample of the rest. Then it groups the hits, and compares the boxes. */
#include "apps/pacha/pedestrian/pedestrian.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "apps/helpers/share.h"

enum { MIN_SAMPLES = 32, LONGEST_PERIOD = 127, SIDE = CASCADE_LONGEST_SIDE };

/* One frame at one scale. */
struct level {
    const struct pedestrian *job;
    size_t frame;
    float scale;
    size_t width, height, step, columns;
    const uint8_t *verdicts;
    struct box *hits;
    ant_atomic_t hit_count, unchecked, wrong;
    uint64_t all_unchecked;
};

/* Of each of a window's rows, the sums of its first 0, 1, 2... pixels. */
typedef uint16_t running_sums[][SIDE + 1];

/* The pixels that a scaled one lies between, and the second's share of 256. */
struct between {
    uint16_t first, second, share;
};

static struct between between(size_t place, size_t scaled, int64_t side) {
    int64_t twice = (int64_t)(2 * place + 1) * side * 256 / (int64_t)scaled - 256;
    int64_t at = (twice + 1) / 2;
    return (struct between){(uint16_t)(at / 256), (uint16_t)((at + 255) / 256),
                            (uint16_t)(at % 256)};
}

static int mix(const uint8_t *row, struct between x) {
    return row[x.first] * (256 - x.share) + row[x.second] * x.share;
}

/* Returns the window's norm in 256ths, or 0 if it is flat. */
static int64_t sample_window(const struct level *level, size_t left, size_t top,
                             running_sums sums) {
    const struct video *video = &level->job->video;
    size_t width = level->job->cascade.width;
    size_t height = level->job->cascade.height;
    struct between across[SIDE];
    int64_t count = 0;
    int64_t sum = 0;
    int64_t squares = 0;
    for (size_t x = 0; x < width; x++)
        across[x] = between(left + x, level->width, video->width);
    for (size_t y = 0; y < height; y++) {
        struct between down = between(top + y, level->height, video->height);
        const uint8_t *upper = video_row(video, level->frame, down.first);
        const uint8_t *lower = video_row(video, level->frame, down.second);
        sums[y][0] = 0;
        for (size_t x = 0; x < width; x++) {
            int pixel = (mix(upper, across[x]) * (256 - down.share) +
                         mix(lower, across[x]) * down.share + (1 << 15)) >>
                        16;
            sums[y][x + 1] = (uint16_t)(sums[y][x] + pixel);
            if (x && y && x < width - 1 && y < height - 1) {
                count++;
                sum += pixel;
                squares += pixel * pixel;
            }
        }
    }
    double norm = sqrt((double)(count * squares - sum * sum));
    return norm > 10 * (double)count ? (int64_t)(256 * norm) : 0;
}

static int64_t weighted_sum(running_sums sums, const struct cascade_rectangle *r, bool tilted) {
    int sum = 0;
    for (int k = 0; !tilted && k < r->height; k++)
        sum += sums[r->y + k][r->x + r->width] - sums[r->y + k][r->x];
    for (int k = 0; tilted && k < r->width + r->height; k++) {
        int left = k < r->height ? r->x - 1 - k : r->x - 2 * r->height + k;
        int right = k < r->width ? r->x + k : r->x + 2 * r->width - 1 - k;
        sum += sums[r->y + k][right] - sums[r->y + k][left];
    }
    return (int64_t)sum * r->weight;
}

static size_t verdict_of(const struct level *level, size_t x, size_t y, running_sums sums) {
    const struct cascade *cascade = &level->job->cascade;
    int64_t norm = sample_window(level, x, y, sums);
    if (!norm)
        return VERDICT_FLAT;
    const struct cascade_stump *stump = cascade->stumps;
    for (size_t stage = 0; stage < cascade->stage_count; stage++) {
        int64_t votes = 0;
        for (int32_t n = cascade->stages[stage].stumps; n; n--, stump++) {
            int64_t value = 0;
            for (int r = 0; r < 3; r++)
                value += weighted_sum(sums, &stump->rectangles[r], stump->tilted);
            votes +=
                value * 256 * (1 << 24) < stump->threshold * norm ? stump->below : stump->above;
        }
        if (votes < cascade->stages[stage].threshold)
            return stage;
    }
    return cascade->stage_count;
}

static int32_t scaled_up(const struct level *level, size_t length) {
    return (int32_t)lrintf(level->scale * (float)length);
}

static void check_row(void *argument, size_t row) {
    struct level *level = argument;
    const struct cascade *cascade = &level->job->cascade;
    const uint8_t *verdicts = level->verdicts + row * level->columns;
    size_t y = row * level->step;
    /* Only the rows that the window has, for a hart's stack may be small. */
    uint16_t sums[cascade->height][SIDE + 1];
    size_t period = smaller(level->job->windows / MIN_SAMPLES | 1, LONGEST_PERIOD);
    bool right = true;
    size_t unchecked = 0;
    for (size_t i = 0, columns = level->columns; i < columns; i++) {
        size_t x = i * level->step;
        bool skipped = x % PEDESTRIAN_TILE_WIDTH && verdicts[i - 1] == 0;
        bool hit = verdicts[i] == cascade->stage_count;
        if (skipped || verdicts[i] == VERDICT_SKIPPED)
            right &= skipped && verdicts[i] == VERDICT_SKIPPED;
        else if (hit || (i + 46 * row) % period == 0)
            right &= verdicts[i] == verdict_of(level, x, y, sums);
        else
            unchecked++;
        if (hit)
            level->hits[ant_atomic_add(&level->hit_count, 1) % PEDESTRIAN_MAX_HITS] =
                (struct box){(int32_t)level->frame, scaled_up(level, x), scaled_up(level, y),
                             scaled_up(level, cascade->width), scaled_up(level, cascade->height)};
    }
    ant_atomic_add(&level->unchecked, unchecked);
    if (!right)
        ant_atomic_store(&level->wrong, true);
}

/* Checks the frame's verdicts and lists its hits. Returns their number. */
static size_t check_windows(struct level *level) {
    const struct pedestrian *job = level->job;
    ant_atomic_store(&level->hit_count, 0);
    double factor = 1;
    while (rint(factor * (double)job->cascade.width) <= (double)job->video.width &&
           rint(factor * (double)job->cascade.height) <= (double)job->video.height) {
        level->scale = (float)factor;
        factor *= job->scale_step;
        level->width = (size_t)rintf((float)job->video.width / level->scale);
        level->height = (size_t)rintf((float)job->video.height / level->scale);
        if (level->width < job->cascade.width || level->height < job->cascade.height)
            continue;
        level->step = level->scale >= 2 ? 1 : 2;
        level->columns = (level->width - job->cascade.width) / level->step + 1;
        size_t rows = (level->height - job->cascade.height) / level->step + 1;
        ant_fork(ANT_ALL_CLUSTERS, check_row, level, rows);
        level->all_unchecked += ant_atomic_swap(&level->unchecked, 0);
        level->verdicts += rows * level->columns;
    }
    return smaller(ant_atomic_load(&level->hit_count), PEDESTRIAN_MAX_HITS);
}

static bool belong_together(struct box a, struct box b) {
    int distances[] = {a.x - b.x, a.y - b.y, a.x + a.width - (b.x + b.width),
                       a.y + a.height - (b.y + b.height)};
    size_t sides =
        smaller((size_t)a.width, (size_t)b.width) + smaller((size_t)a.height, (size_t)b.height);
    for (int i = 0; i < 4; i++)
        if (10 * (size_t)abs(distances[i]) > sides)
            return false;
    return true;
}

/* Floods each group from its first hit. The means replace the hits, with their numbers of hits in
 * the place of the frame. */
static size_t merge(struct box *hits, size_t count, int64_t neighbours) {
    size_t groups = 0;
    for (size_t first = 0, end = 1; first < count; first = end++) {
        double sums[4] = {0};
        for (size_t i = first; i < end; i++) {
            for (size_t j = end; j < count && neighbours; j++) {
                struct box other = hits[j];
                if (belong_together(hits[i], other)) {
                    hits[j] = hits[end];
                    hits[end++] = other;
                }
            }
            sums[0] += hits[i].x;
            sums[1] += hits[i].y;
            sums[2] += hits[i].width;
            sums[3] += hits[i].height;
        }
        int32_t n = (int32_t)(end - first);
        if (n > neighbours)
            hits[groups++] =
                (struct box){n, (int32_t)lround(sums[0] / n), (int32_t)lround(sums[1] / n),
                             (int32_t)lround(sums[2] / n), (int32_t)lround(sums[3] / n)};
    }
    return groups;
}

static bool is_suppressed(const struct box *groups, size_t count, const struct box *a) {
    for (const struct box *b = groups; b < groups + count; b++) {
        int32_t dx = (b->width + 2) / 5;
        int32_t dy = (b->height + 2) / 5;
        if (a != b && b->x - a->x <= dx && b->y - a->y <= dy &&
            a->x + a->width - (b->x + b->width) <= dx &&
            a->y + a->height - (b->y + b->height) <= dy && (b->frame > a->frame || a->frame < 3))
            return true;
    }
    return false;
}

/* Crosses the box off in the list, if it is there. */
static bool remove_box(struct box *list, size_t count, struct box box) {
    for (size_t i = 0; i < count; i++) {
        if (memcmp(&list[i], &box, sizeof box) == 0) {
            list[i].width = 0;
            return true;
        }
    }
    return false;
}

bool pedestrian_check(const struct pedestrian *job) {
    struct level level = {.job = job, .verdicts = job->verdicts};
    level.hits = ant_app_alloc(PEDESTRIAN_MAX_HITS, sizeof(struct box));
    struct box *given = ant_app_alloc(PEDESTRIAN_MAX_HITS, sizeof(struct box));
    int32_t *counts = ant_app_alloc((size_t)job->video.frames, sizeof *counts);
    int32_t *listed = ant_app_alloc(job->box_count, 4 * sizeof *listed);
    size_t all_hits = 0;
    size_t next = 0;
    bool right = true;
    for (; level.frame < (size_t)job->video.frames; level.frame++) {
        int32_t frame = (int32_t)level.frame;
        size_t count = 0;
        while (next < job->box_count && job->boxes[next].frame == frame)
            given[count++] = job->boxes[next++];
        counts[frame] = (int32_t)count;

        size_t hits = check_windows(&level);
        size_t groups = merge(level.hits, hits, job->neighbours);
        size_t found = 0;
        for (size_t i = 0; i < groups; i++) {
            struct box box = level.hits[i];
            if (job->neighbours && is_suppressed(level.hits, groups, &level.hits[i]))
                continue;
            box.frame = frame;
            box.width -= (int32_t)fmax(0, (double)(box.x + box.width - job->video.width));
            box.height -= (int32_t)fmax(0, (double)(box.y + box.height - job->video.height));
            right &= remove_box(given, count, box);
            found++;
        }
        right &= found == count;
        all_hits += hits;
    }
    for (size_t i = 0; i < job->box_count; i++)
        memcpy(listed + 4 * i, (const char *)&job->boxes[i] + offsetof(struct box, x),
               4 * sizeof *listed);

    if (job->windows)
        ant_app_sampled(1 - (double)level.all_unchecked / (double)job->windows /
                                (double)job->video.frames);
    ant_result_rows("boxes", listed, job->box_count, 4);
    ant_result_list("boxes_by_frame", counts, (size_t)job->video.frames);
    ant_result_integer("hits", (int64_t)all_hits);
    ant_result_integer("preprocess_cycles", (int64_t)job->preprocess_cycles);
    ant_result_integer("classify_cycles", (int64_t)job->classify_cycles);
    ant_result_integer("group_cycles", (int64_t)job->group_cycles);
    return right && next == job->box_count && !ant_atomic_load(&level.wrong);
}
