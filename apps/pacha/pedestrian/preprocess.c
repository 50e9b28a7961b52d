/* Pre-processing: a graph of coarse kernels, on threads.
 *
 * For each tile, one kernel resizes the frame, and three that wait for it make the integral
 * images. A thread on each hart takes the kernels in an order that puts every one after what it
 * waits for, and streams it through buffers of its own in scratch. */
#include "apps/helpers/scratch.h"
#include "apps/pacha/pedestrian/detector.h"

#include <string.h>

enum {
    BUFFER = 2 * VIDEO_LONGEST_SIDE,
    MAX_PITCH = PEDESTRIAN_TILE_WIDTH + CASCADE_LONGEST_SIDE,
    MAX_DIAGONALS = 2 * MAX_PITCH,
    STACK = 8192,
};

struct worker {
    struct detector detector;
    struct tile tile;
    ant_thread_t *thread;
    uint8_t in[BUFFER + 1]; /* resizing may read one pixel too far, to give it no weight */
    uint32_t out[BUFFER / sizeof(uint32_t)];
    uint32_t carried[2][MAX_DIAGONALS]; /* from row to row */
};

/* Where a pixel's centre lies before the side is scaled down, in 256ths. */
static uint32_t source_of(size_t place, size_t scaled, size_t side) {
    return (uint32_t)((((2 * place + 1) * (uint64_t)side - scaled) * 256 + scaled) / (2 * scaled));
}

static void blend_row(uint8_t *out, size_t width, const uint32_t *sources, const uint8_t *upper,
                      const uint8_t *lower, int32_t down) {
#pragma GCC unroll 4
    for (size_t x = 0; x < width; x++) {
        size_t at = sources[x] >> 8;
        int32_t across = (int32_t)(sources[x] & 255);
        int32_t top = upper[at] * 256 + (upper[at + 1] - upper[at]) * across;
        int32_t bottom = lower[at] * 256 + (lower[at + 1] - lower[at]) * across;
        out[x] = (uint8_t)((top * 256 + (bottom - top) * down + 32768) >> 16);
    }
}

static void resize(struct worker *worker) {
    const struct video *video = &worker->detector.video;
    const struct tile *tile = &worker->tile;
    size_t width = (size_t)video->width;
    size_t height = (size_t)video->height;
    size_t pitch = worker->detector.pitch;
    uint32_t *sources = worker->carried[0];
    uint32_t left = source_of(tile->x, tile->scaled_width, width) / 256;
    for (size_t x = 0; x < tile->width; x++)
        sources[x] = source_of(tile->x + x, tile->scaled_width, width) - left * 256;
    size_t span = divide_up(sources[tile->width - 1], 256) + 1;

    struct range held = {0, 0}; /* the frame's rows in `in` */
    for (size_t first = 0; first < tile->height; first += BUFFER / pitch) {
        size_t rows = smaller(BUFFER / pitch, tile->height - first);
        for (size_t y = 0; y < rows; y++) {
            uint32_t source = source_of(tile->y + first + y, tile->scaled_height, height);
            size_t upper = source / 256;
            size_t lower = divide_up(source, 256);
            if (lower >= held.end) {
                held = (struct range){upper, smaller(upper + BUFFER / span, height)};
                ant_dma_copy_strided(worker->in, span,
                                     video_row(video, worker->detector.frame, upper) + left, width,
                                     span, held.end - upper);
            }
            blend_row((uint8_t *)worker->out + y * pitch, tile->width, sources,
                      worker->in + (upper - held.first) * span,
                      worker->in + (lower - held.first) * span, (int32_t)(source % 256));
        }
        ant_dma_copy(tile->pixels + first * pitch, worker->out, rows * pitch);
    }
}

static inline void upright_row(uint32_t *out, const uint8_t *pixels, size_t width, uint32_t *above,
                               bool squared) {
    uint32_t sum = out[0] = 0;
#pragma GCC unroll 4
    for (size_t x = 0; x < width; x++) {
        sum += squared ? pixels[x] * pixels[x] : pixels[x];
        out[x + 1] = above[x] += sum;
    }
}

/* The sum of the wedge above a point is what lies left of its right edge, less what lies left of
 * its left edge. Each grows along a diagonal. What a diagonal gathers outside the tile is left
 * out, for a rectangle has two corners on it, of opposite signs. */
static void tilted_row(uint32_t *out, const uint8_t *pixels, size_t width, uint32_t *rising,
                       uint32_t *falling) {
    uint32_t sum = 0;
    out[0] = rising[0] - falling[0];
#pragma GCC unroll 4
    for (size_t x = 1; x <= width; x++) {
        uint32_t left = falling[x] += sum;
        sum += pixels[x - 1];
        out[x] = (rising[x] += sum) - left;
    }
}

static void integrate(struct worker *worker, enum plane plane) {
    const struct tile *tile = &worker->tile;
    size_t pitch = worker->detector.pitch;
    size_t max_rows = BUFFER / sizeof(uint32_t) / pitch;
    size_t row_size = (tile->width + 1) * sizeof(uint32_t);
    uint32_t *to = tile->integrals + plane * pitch;
    memset(worker->carried, 0, sizeof worker->carried);
    ant_dma_copy(to, worker->carried, row_size);

    for (size_t first = 0; first < tile->height; first += max_rows) {
        size_t rows = smaller(max_rows, tile->height - first);
        ant_dma_copy(worker->in, tile->pixels + first * pitch, rows * pitch);
        for (size_t y = first; y < first + rows; y++) {
            uint32_t *out = worker->out + (y - first) * pitch;
            const uint8_t *pixels = worker->in + (y - first) * pitch;
            if (plane == UPRIGHT)
                upright_row(out, pixels, tile->width, worker->carried[0], false);
            else if (plane == SQUARES)
                upright_row(out, pixels, tile->width, worker->carried[0], true);
            else
                tilted_row(out, pixels, tile->width, worker->carried[0] + y,
                           worker->carried[1] + tile->height - y);
        }
        ant_dma_copy_strided(to + (first + 1) * PLANES * pitch,
                             integral_row_size(&worker->detector), worker->out,
                             pitch * sizeof(uint32_t), row_size, rows);
    }
}

static void *run_kernels(void *argument) {
    struct worker *worker = argument;
    const struct detector *detector = &worker->detector;
    size_t tiles = detector->tile_count;
    for (size_t kernel; (kernel = ant_atomic_add(detector->next, 1)) < (1 + PLANES) * tiles;) {
        size_t tile = kernel < tiles ? kernel : (kernel - tiles) / PLANES;
        ant_dma_copy(&worker->tile, &detector->tiles[tile], sizeof worker->tile);
        if (kernel < tiles) {
            resize(worker);
            ant_semaphore_post(&detector->resized[tile], PLANES);
        } else {
            ant_semaphore_wait(&detector->resized[tile]);
            integrate(worker, (enum plane)((kernel - tiles) % PLANES));
        }
    }
    return NULL;
}

void pedestrian_preprocess(void *argument) {
    struct detector detector = *(const struct detector *)argument;
    /* Stacks go to DRAM once the heap is half full. */
    size_t room = ant_heap_info(ANT_CLUSTER).available / 2 / (sizeof(struct worker) + 2 * STACK);
    size_t threads = larger(1, smaller(room, ant_cluster_harts(ant_cluster())));
    struct worker *workers = scratch_or_dram(threads * sizeof *workers);
    for (size_t i = 0; i < threads; i++) {
        int hart = (int)(ant_cluster_first_hart(ant_cluster()) + i);
        workers[i].detector = detector;
        workers[i].thread = ant_thread_create(hart, run_kernels, &workers[i], STACK);
        if (!workers[i].thread)
            ant_app_refuse("there is no room for a thread's stack; raise SCRATCH or RAM");
    }
    for (size_t i = 0; i < threads; i++)
        ant_thread_join(workers[i].thread);
    ant_free(workers);
}
