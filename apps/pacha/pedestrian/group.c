/* Grouping: hits that are alike become one box. It is little work, so one cluster does it. */
#include "apps/helpers/scratch.h"
#include "apps/pacha/pedestrian/detector.h"

#include <stdlib.h>

struct group {
    struct box box;      /* a hit; then, at a root, the sum of its hits; then their mean */
    int32_t hits;        /* 0 if it is no box */
    ant_atomic_t parent; /* itself, or an earlier one */
};

struct grouping {
    const struct detector *detector;
    int32_t neighbours;
    struct box *boxes;
    size_t count;
};

static bool are_alike(const struct box *a, const struct box *b) {
    int32_t slack = ((a->width < b->width ? a->width : b->width) +
                     (a->height < b->height ? a->height : b->height)) /
                    10;
    return abs(a->x - b->x) <= slack && abs(a->y - b->y) <= slack &&
           abs(a->x + a->width - b->x - b->width) <= slack &&
           abs(a->y + a->height - b->y - b->height) <= slack;
}

static size_t root_of(const struct group *groups, size_t i) {
    for (size_t parent; (parent = ant_atomic_load(&groups[i].parent)) != i;)
        i = parent;
    return i;
}

static void unite(struct group *groups, size_t a, size_t b) {
    while ((a = root_of(groups, a)) != (b = root_of(groups, b))) {
        size_t later = larger(a, b);
        ant_atomic_compare_swap(&groups[later].parent, later, smaller(a, b));
    }
}

static void link_to_earlier(void *argument, size_t i) {
    struct group *groups = argument;
    for (size_t j = 0; j < i; j++)
        if (are_alike(&groups[i].box, &groups[j].box))
            unite(groups, i, j);
}

static int32_t mean(int32_t sum, int32_t count) {
    return (2 * sum + count) / (2 * count);
}

/* Leaves the groups of more than `neighbours` hits at the front, and returns their number. */
static size_t average(struct group *groups, size_t count, int32_t neighbours) {
    for (size_t i = 0; i < count; i++) {
        struct group *root = &groups[root_of(groups, i)];
        if (root->hits++) {
            root->box.x += groups[i].box.x;
            root->box.y += groups[i].box.y;
            root->box.width += groups[i].box.width;
            root->box.height += groups[i].box.height;
        }
    }
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        struct box sum = groups[i].box;
        int32_t hits = groups[i].hits;
        if (hits > neighbours)
            groups[kept++] = (struct group){{sum.frame, mean(sum.x, hits), mean(sum.y, hits),
                                             mean(sum.width, hits), mean(sum.height, hits)},
                                            .hits = hits};
    }
    return kept;
}

static bool is_suppressed(const struct group *inner, const struct group *outer) {
    const struct box *a = &inner->box;
    const struct box *b = &outer->box;
    int32_t dx = mean(b->width, 5);
    int32_t dy = mean(b->height, 5);
    return (inner->hits < 3 || outer->hits > inner->hits) && a->x >= b->x - dx &&
           a->y >= b->y - dy && a->x + a->width <= b->x + b->width + dx &&
           a->y + a->height <= b->y + b->height + dy;
}

static int in_reading_order(const void *first, const void *second) {
    const struct box *a = first;
    const struct box *b = second;
    if (a->y != b->y)
        return a->y - b->y;
    if (a->x != b->x)
        return a->x - b->x;
    return a->width != b->width ? a->width - b->width : a->height - b->height;
}

/* Rounding may have taken it past the frame's edge. */
static struct box clipped(struct box box, const struct video *video) {
    box.width = (int32_t)smaller((size_t)box.width, (size_t)(video->width - box.x));
    box.height = (int32_t)smaller((size_t)box.height, (size_t)(video->height - box.y));
    return box;
}

static void group_hits(void *argument) {
    struct grouping *grouping = argument;
    if (ant_cluster())
        return;
    size_t count = ant_atomic_load(grouping->detector->hit_count);
    struct group *groups = scratch_or_dram(count * (sizeof *groups + sizeof(struct box)));
    struct box *boxes = (struct box *)(groups + count);
    ant_dma_copy(boxes, grouping->detector->hits, count * sizeof *boxes);
    for (size_t i = 0; i < count; i++)
        groups[i] = (struct group){boxes[i], .parent = {i}};
    bool merging = grouping->neighbours;
    if (merging)
        ant_fork(ANT_THIS_CLUSTER, link_to_earlier, groups, count);
    count = average(groups, count, grouping->neighbours);

    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        bool stays = true;
        for (size_t j = 0; merging && stays && j < count; j++)
            stays = i == j || !is_suppressed(&groups[i], &groups[j]);
        if (stays)
            boxes[kept++] = clipped(groups[i].box, &grouping->detector->video);
    }
    qsort(boxes, kept, sizeof *boxes, in_reading_order);
    ant_dma_copy(grouping->boxes, boxes, kept * sizeof *boxes);
    grouping->count = kept;
    ant_free(groups);
}

size_t pedestrian_group(const struct detector *detector, int32_t neighbours, struct box *boxes) {
    struct grouping grouping = {detector, neighbours, boxes, 0};
    if (ant_atomic_load(detector->hit_count))
        ant_on_clusters(group_hits, &grouping);
    return grouping.count;
}
