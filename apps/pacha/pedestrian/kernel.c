/* Lays out the tiles, and takes each frame through the three phases. */
#include "apps/pacha/pedestrian/detector.h"

#include <math.h>

enum { TILE_WIDTH = PEDESTRIAN_TILE_WIDTH, TILE_HEIGHT = 64 }; /* in places for a window */

static struct detector prepared;

struct extent {
    size_t tiles, rows, windows;
};

/* Adds the tiles of one scale, and lists them unless `tiles` is NULL. */
static void cut(const struct cascade *window, struct tile tile, struct tile *tiles,
                struct extent *extent) {
    size_t across = tile.scaled_width - window->width + 1;
    size_t down = tile.scaled_height - window->height + 1;
    tile.step = tile.scale < 2 ? 2 : 1;
    tile.verdict_stride = divide_up(across, tile.step);
    for (tile.y = 0; tile.y < down; tile.y += TILE_HEIGHT) {
        for (tile.x = 0; tile.x < across; tile.x += TILE_WIDTH) {
            tile.columns = divide_up(smaller(TILE_WIDTH, across - tile.x), tile.step);
            tile.rows = divide_up(smaller(TILE_HEIGHT, down - tile.y), tile.step);
            tile.width = (tile.columns - 1) * tile.step + window->width;
            tile.height = (tile.rows - 1) * tile.step + window->height;
            tile.first_verdict =
                extent->windows + (tile.y * tile.verdict_stride + tile.x) / tile.step;
            if (tiles)
                tiles[extent->tiles] = tile;
            extent->tiles++;
            extent->rows += tile.height + 1;
        }
    }
    extent->windows += tile.verdict_stride * divide_up(down, tile.step);
}

static struct extent lay_out(const struct pedestrian *job, struct tile *tiles) {
    struct extent extent = {0};
    double factor = 1;
    while (lrint((double)job->cascade.width * factor) <= job->video.width &&
           lrint((double)job->cascade.height * factor) <= job->video.height) {
        struct tile tile = {.scale = (float)factor};
        tile.scaled_width = (size_t)lrintf((float)job->video.width / tile.scale);
        tile.scaled_height = (size_t)lrintf((float)job->video.height / tile.scale);
        if (tile.scaled_width >= job->cascade.width && tile.scaled_height >= job->cascade.height)
            cut(&job->cascade, tile, tiles, &extent);
        factor *= job->scale_step;
    }
    return extent;
}

static size_t pitch_of(const struct pedestrian *job) {
    return smaller(TILE_WIDTH + job->cascade.width, (size_t)job->video.width + 1);
}

uint64_t pedestrian_plan(const struct pedestrian *job) {
    struct extent extent = lay_out(job, NULL);
    uint64_t frames = (uint64_t)job->video.frames;
    return (uint64_t)extent.rows * pitch_of(job) * (1 + PLANES * sizeof(uint32_t)) +
           extent.tiles * (sizeof(struct tile) + sizeof(ant_semaphore_t)) +
           job->cascade.stump_count * sizeof(struct probe) + frames * extent.windows +
           (2 * frames + 4) * PEDESTRIAN_MAX_HITS * sizeof(struct box); /* with the check's */
}

static struct probe probe_of(const struct cascade_stump *stump, int32_t pitch) {
    struct probe probe = {
        .threshold = stump->threshold, .below = stump->below, .above = stump->above};
    int32_t right = sizeof(uint32_t);
    int32_t down = PLANES * pitch * right;
    for (int i = 0; i < 3; i++) {
        struct cascade_rectangle r = stump->rectangles[i];
        int32_t corner = r.y * down + (r.x + (stump->tilted ? TILTED * pitch : 0)) * right;
        int32_t width = r.width * (stump->tilted ? down + right : right);
        int32_t height = r.height * (stump->tilted ? down - right : down);
        probe.corners[i][0] = corner;
        probe.corners[i][1] = corner + width;
        probe.corners[i][2] = corner + height;
        probe.corners[i][3] = corner + width + height;
        probe.weights[i] = r.weight;
    }
    return probe;
}

void pedestrian_prepare(struct pedestrian *job) {
    struct detector *d = &prepared;
    struct extent extent = lay_out(job, NULL);
    *d = (struct detector){
        .video = job->video,
        .cascade = job->cascade,
        .pitch = pitch_of(job),
        .tile_rows = smaller(TILE_HEIGHT + job->cascade.height, (size_t)job->video.height + 1),
        .probes = ant_app_alloc(job->cascade.stump_count, sizeof *d->probes),
        .tiles = ant_app_alloc(extent.tiles, sizeof *d->tiles),
        .resized = ant_app_alloc(extent.tiles, sizeof *d->resized),
        .tile_count = extent.tiles,
        .hits = ant_app_alloc(PEDESTRIAN_MAX_HITS, sizeof *d->hits),
    };
    for (size_t i = 0; i < job->cascade.stump_count; i++)
        d->probes[i] = probe_of(&job->cascade.stumps[i], (int32_t)d->pitch);

    uint8_t *pixels = ant_app_alloc(extent.rows, d->pitch);
    uint32_t *integrals = ant_app_alloc(extent.rows, integral_row_size(d));
    lay_out(job, d->tiles);
    for (size_t i = 0, row = 0; i < d->tile_count; row += d->tiles[i++].height + 1) {
        d->tiles[i].pixels = pixels + row * d->pitch;
        d->tiles[i].integrals = integrals + row * PLANES * d->pitch;
        d->resized[i] = (ant_semaphore_t){0};
    }

    size_t frames = (size_t)job->video.frames;
    job->windows = extent.windows;
    job->verdicts = ant_app_alloc(frames, extent.windows);
    job->boxes = ant_app_alloc(frames * PEDESTRIAN_MAX_HITS, sizeof *job->boxes);
    job->box_count = 0;
    job->preprocess_cycles = job->classify_cycles = job->group_cycles = 0;
}

static uint64_t timed(ant_fn *phase, struct detector *detector) {
    uint64_t start = ant_cycles();
    ant_atomic_store(detector->next, 0);
    ant_on_clusters(phase, detector);
    return ant_cycles() - start;
}

void pedestrian_run(struct pedestrian *job) {
    struct detector detector = prepared;
    ant_atomic_t next;
    ant_atomic_t hit_count;
    detector.next = &next;
    detector.hit_count = &hit_count;
    for (; detector.frame < (size_t)job->video.frames; detector.frame++) {
        detector.verdicts = job->verdicts + detector.frame * job->windows;
        ant_atomic_store(&hit_count, 0);
        job->preprocess_cycles += timed(pedestrian_preprocess, &detector);
        job->classify_cycles += timed(pedestrian_classify, &detector);

        uint64_t start = ant_cycles();
        job->box_count +=
            pedestrian_group(&detector, (int32_t)job->neighbours, job->boxes + job->box_count);
        job->group_cycles += ant_cycles() - start;
    }
}
