/* Follows each track with a template of its own. No place next to the track's may match better, nor
 * any of a sample that moves on with the frame and the point. */
#include "apps/helpers/reduce.h"
#include "apps/rodinia/heartwall/heartwall.h"

#include <math.h>
#include <stdlib.h>

enum { SAMPLED = 13 /* one place in this many */ };

struct checker {
    const struct heartwall *job;
    uint16_t *templates; /* in 16ths of a grey level */
};

static bool is_allowed(const struct heartwall *job, struct box box, struct box last) {
    int64_t reach = (job->window - job->side) / 2;
    return box.x >= 0 && box.y >= 0 && box.x + job->side <= job->video.width &&
           box.y + job->side <= job->video.height && abs(box.x - last.x) <= reach &&
           abs(box.y - last.y) <= reach;
}

static const uint8_t *row_of(const struct heartwall *job, struct box box, int y) {
    return video_row(&job->video, (size_t)box.frame, (size_t)box.y + (size_t)y) + box.x;
}

static double correlation(const struct heartwall *job, const uint16_t *pattern, struct box box) {
    int64_t n = (int64_t)box.width * box.height;
    int64_t t = 0;
    int64_t p = 0;
    int64_t pp = 0;
    int64_t tp = 0;
    for (int y = 0; y < box.height; y++, pattern += box.width) {
        const uint8_t *row = row_of(job, box, y);
        for (int x = 0; x < box.width; x++) {
            t += pattern[x];
            p += row[x];
            pp += row[x] * row[x];
            tp += pattern[x] * row[x];
        }
    }
    return n * pp == p * p ? 0 : (double)(n * tp - t * p) / sqrt((double)(n * pp - p * p));
}

static int distance_squared(struct box a, struct box b) {
    return (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y);
}

/* Adds to *shares the share of the window's places that it has compared. */
static bool is_best(const struct heartwall *job, const uint16_t *pattern, struct box box,
                    struct box last, size_t phase, double *shares) {
    int reach = (int)(job->window - job->side) / 2;
    double score = correlation(job, pattern, box);
    bool earlier = true;
    int places = 0;
    int compared = 1;
    for (struct box other = {box.frame, 0, last.y - reach, box.width, box.height};
         other.y <= last.y + reach; other.y++) {
        for (other.x = last.x - reach; other.x <= last.x + reach; other.x++) {
            int apart = distance_squared(other, box);
            earlier &= apart != 0;
            bool allowed = is_allowed(job, other, last);
            places += allowed;
            if (!apart || (phase++ % SAMPLED && apart > 2) || !allowed)
                continue;
            compared++;
            double other_score = correlation(job, pattern, other);
            int nearer = distance_squared(box, last) - distance_squared(other, last);
            if (other_score > score || (other_score == score && nearer + earlier > 0))
                return false;
        }
    }
    *shares += (double)compared / places;
    return true;
}

static bool track_is_right(const struct heartwall *job, size_t point, uint16_t *pattern,
                           double *shares) {
    struct box last = job->starts[point];
    for (int frame = 0; frame < job->video.frames; frame++) {
        struct box box = job->boxes[frame * job->points + point];
        if (box.frame != frame || box.width != last.width || box.height != last.height ||
            !is_allowed(job, box, last))
            return false;
        if (frame ? !is_best(job, pattern, box, last, point + frame, shares)
                  : distance_squared(box, last))
            return false;
        for (int i = 0; frame % 10 == 0 && i < box.width * box.height; i++) {
            int seen = 16 * row_of(job, box, i / box.width)[i % box.width];
            pattern[i] = (uint16_t)(frame ? (pattern[i] * 87 + seen * 13 + 50) / 100 : seen);
        }
        last = box;
    }
    return true;
}

/* Gives the sum of its matches' shares, and as `max` whether the track is wrong. */
static struct totals check_point(const void *context, size_t point) {
    const struct checker *checker = context;
    size_t area = (size_t)(checker->job->side * checker->job->side);
    double shares = 0;
    bool right = track_is_right(checker->job, point, checker->templates + point * area, &shares);
    return (struct totals){shares, !right};
}

bool heartwall_check(const struct heartwall *job) {
    size_t points = (size_t)job->points;
    size_t area = (size_t)(job->side * job->side);
    struct checker checker = {job, .templates = ant_app_alloc(points, area * sizeof(uint16_t))};
    struct totals all = parallel_reduce(check_point, &checker, points);
    if (job->video.frames > 1)
        ant_app_sampled(all.sum / (double)(job->points * (job->video.frames - 1)));
    ant_result_crc32("crc32", job->boxes, points * (size_t)job->video.frames * sizeof *job->boxes);
    return all.max == 0;
}
