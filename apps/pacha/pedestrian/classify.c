/* Classification: the cascade over every window, as ARTM tasks.
 *
 * A cluster has a few strips of integrals in its scratch. Each is forked as a task for each row of
 * windows, and the fork's continuation stores the verdicts and forks the next strip. So no hart
 * waits for a slow row while another strip has work. */
#include "apps/helpers/scratch.h"
#include "apps/pacha/pedestrian/detector.h"

#include <math.h>

enum { FLAT_DEVIATION = 10 };

struct classifier {
    struct detector detector;
    struct cascade_stage stages[CASCADE_MAX_STAGES];
    struct probe *near_probes; /* the first ones, which nearly all windows end in */
    size_t near_count;
    size_t strip_rows; /* of integrals */
    char *strips;
    size_t strip_size;
};

struct strip {
    const struct classifier *classifier;
    struct tile tile;
    struct range rows; /* of the tile's windows */
    uint8_t *verdicts; /* a row of `columns` for each of those */
    uint32_t integrals[];
};

static inline uint32_t sum_at(const char *window, const int32_t *corners) {
    return *(const uint32_t *)(window + corners[0]) - *(const uint32_t *)(window + corners[1]) -
           *(const uint32_t *)(window + corners[2]) + *(const uint32_t *)(window + corners[3]);
}

/* `norm` is in 256ths. */
static inline size_t stages_passed(const struct classifier *classifier, const char *window,
                                   int32_t norm) {
    size_t stage = 0;
    for (size_t first = 0; stage < classifier->detector.cascade.stage_count; stage++) {
        size_t end = first + (size_t)classifier->stages[stage].stumps;
        const struct probe *probes =
            end <= classifier->near_count ? classifier->near_probes : classifier->detector.probes;
        int32_t votes = 0;
        for (const struct probe *p = probes + first; p < probes + end; p++) {
            int32_t value = p->weights[0] * (int32_t)sum_at(window, p->corners[0]) +
                            p->weights[1] * (int32_t)sum_at(window, p->corners[1]);
            if (__builtin_expect(p->weights[2], 0))
                value += p->weights[2] * (int32_t)sum_at(window, p->corners[2]);
            votes +=
                value * (INT64_C(1) << 32) < (int64_t)p->threshold * norm ? p->below : p->above;
        }
        if (votes < classifier->stages[stage].threshold)
            break;
        first = end;
    }
    return stage;
}

static void add_hit(const struct detector *detector, const struct tile *tile, size_t x, size_t y) {
    struct box hit = {
        (int32_t)detector->frame,
        (int32_t)lrintf((float)(tile->x + x) * tile->scale),
        (int32_t)lrintf((float)(tile->y + y) * tile->scale),
        (int32_t)lrintf((float)detector->cascade.width * tile->scale),
        (int32_t)lrintf((float)detector->cascade.height * tile->scale),
    };
    size_t index = ant_atomic_add(detector->hit_count, 1);
    if (index >= PEDESTRIAN_MAX_HITS)
        ant_app_refuse("more than %d windows of frame %zu pass the cascade; raise scale_step",
                       PEDESTRIAN_MAX_HITS, detector->frame);
    ant_dma_copy(&detector->hits[index], &hit, sizeof hit);
}

static void classify_row(void *argument, size_t row) {
    const struct strip *strip = argument;
    const struct detector *detector = &strip->classifier->detector;
    size_t step = strip->tile.step;
    size_t columns = strip->tile.columns;
    uint8_t *verdicts = strip->verdicts + row * columns;
    const uint32_t *integrals = strip->integrals + row * step * PLANES * detector->pitch;

    int32_t right = sizeof(uint32_t);
    int32_t down = (int32_t)integral_row_size(detector);
    int32_t width = (int32_t)detector->cascade.width - 1;
    int32_t height = (int32_t)detector->cascade.height - 1;
    const int32_t inside[] = {down + right, down + width * right, height * down + right,
                              height * down + width * right};
    int64_t area = (width - 1) * (height - 1);

    for (size_t column = 0; column < columns; column++) {
        const uint32_t *window = integrals + column * step;
        int64_t sum = sum_at((const char *)window, inside);
        int64_t squares = sum_at((const char *)(window + SQUARES * detector->pitch), inside);
        int64_t spread = area * squares - sum * sum;
        if (spread <= area * area * FLAT_DEVIATION * FLAT_DEVIATION) {
            verdicts[column] = VERDICT_FLAT;
            continue;
        }
        int32_t norm = (int32_t)(sqrt((double)spread) * 256);
        size_t passed = stages_passed(strip->classifier, (const char *)window, norm);
        verdicts[column] = (uint8_t)passed;
        if (passed == detector->cascade.stage_count)
            add_hit(detector, &strip->tile, column * step, (strip->rows.first + row) * step);
        else if (!passed && ++column < columns)
            verdicts[column] = VERDICT_SKIPPED;
    }
}

static void finish_strip(void *argument);

/* The next of its tile, or the first of a tile that no other has taken. */
static void start_strip(struct strip *strip) {
    const struct detector *detector = &strip->classifier->detector;
    struct tile *tile = &strip->tile;
    size_t first = strip->rows.end;
    if (first == tile->rows) {
        size_t next = ant_atomic_add(detector->next, 1);
        if (next >= detector->tile_count)
            return;
        ant_dma_copy(tile, &detector->tiles[next], sizeof *tile);
        first = 0;
    }
    size_t window_rows = detector->cascade.height + 1;
    size_t fit = (strip->classifier->strip_rows - window_rows) / tile->step + 1;
    size_t rows = smaller(fit, tile->rows - first);
    strip->rows = (struct range){first, first + rows};

    size_t stride = detector->pitch * sizeof(uint32_t);
    ant_dma_copy_strided(strip->integrals, stride,
                         tile->integrals + first * tile->step * PLANES * detector->pitch, stride,
                         (tile->width + 1) * sizeof(uint32_t),
                         ((rows - 1) * tile->step + window_rows) * PLANES);
    ant_fork_async(ANT_THIS_CLUSTER, classify_row, strip, rows, finish_strip);
}

static void finish_strip(void *argument) {
    struct strip *strip = argument;
    const struct tile *tile = &strip->tile;
    uint8_t *to = strip->classifier->detector.verdicts + tile->first_verdict;
    ant_dma_copy_strided(to + strip->rows.first * tile->verdict_stride, tile->verdict_stride,
                         strip->verdicts, tile->columns, tile->columns,
                         strip->rows.end - strip->rows.first);
    start_strip(strip);
}

/* As a task, it ends with the last fork that follows from it. */
static void open_strip(void *argument, size_t index) {
    const struct classifier *classifier = argument;
    struct strip *strip = (struct strip *)(classifier->strips + index * classifier->strip_size);
    *strip = (struct strip){.classifier = classifier};
    strip->verdicts = (uint8_t *)strip->integrals +
                      classifier->strip_rows * integral_row_size(&classifier->detector);
    start_strip(strip);
}

static size_t strip_size(const struct detector *detector, size_t rows) {
    size_t verdicts = (rows - detector->cascade.height) * PEDESTRIAN_TILE_WIDTH;
    return round_up(sizeof(struct strip) + rows * integral_row_size(detector) + verdicts, 16);
}

/* Scratch goes first to the smallest strip, then half of the rest at most to the cascade, and then
 * to taller strips and more of them. Returns how many. */
static size_t allocate(struct classifier *classifier) {
    const struct detector *detector = &classifier->detector;
    size_t room = ant_heap_info(ANT_CLUSTER).available;
    size_t min = strip_size(detector, detector->cascade.height + 1);
    size_t spare = room - smaller(room, min);
    classifier->near_count =
        smaller(detector->cascade.stump_count, spare / 2 / sizeof(struct probe));
    size_t probes_size = classifier->near_count * sizeof(struct probe);
    room = larger(min, room - probes_size);

    classifier->strip_rows = detector->tile_rows;
    while (strip_size(detector, classifier->strip_rows) > room)
        classifier->strip_rows--;
    classifier->strip_size = strip_size(detector, classifier->strip_rows);
    size_t wanted = 1 + divide_up(ant_cluster_harts(ant_cluster()) - 1, 8);
    size_t count = smaller(smaller(wanted, 8), room / classifier->strip_size);
    classifier->strips = scratch_or_dram(count * classifier->strip_size + probes_size);
    classifier->near_probes = (struct probe *)(classifier->strips + count * classifier->strip_size);
    return count;
}

void pedestrian_classify(void *argument) {
    const struct detector *detector = argument;
    if (!detector->tile_count)
        return;
    struct classifier *classifier = scratch_or_dram(sizeof *classifier);
    classifier->detector = *detector;
    size_t strips = allocate(classifier);
    ant_dma_copy(classifier->stages, detector->cascade.stages,
                 detector->cascade.stage_count * sizeof *classifier->stages);
    ant_dma_copy(classifier->near_probes, detector->probes,
                 classifier->near_count * sizeof(struct probe));
    ant_fork(ANT_THIS_CLUSTER, open_strip, classifier, strips);
    ant_free(classifier->strips);
    ant_free(classifier);
}
