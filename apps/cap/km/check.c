/* Checks that the output is where Lloyd's method stops: another pass would change nothing. */
#include "apps/cap/km/km.h"

#include <float.h>
#include <math.h>

#include "apps/helpers/reduce.h"
#include "apps/helpers/share.h"

enum { COLUMNS_AT_ONCE = 16 };

static const double *centre_of(const struct km *job, size_t label) {
    return job->centres + label * ((size_t)job->dims + 1);
}

/* The distance, or something above `enough` if it is. */
static double distance_up_to(const double *a, const double *b, size_t dims, double enough) {
    double sum = 0;
    for (size_t d = 0; d < dims && sum <= enough; d++)
        sum += (a[d] - b[d]) * (a[d] - b[d]);
    return sum;
}

static bool label_is_right(const void *context, size_t index) {
    const struct km job = *(const struct km *)context;
    size_t dims = (size_t)job.dims;
    const double *point = job.coordinates + index * dims;
    size_t label = job.labels[index];
    double claimed = job.distances[index];

    bool right = label < (size_t)job.k;
    for (size_t other = 0; right && other < (size_t)job.k; other++) {
        double found = distance_up_to(point, centre_of(&job, other), dims, claimed);
        right = other < label    ? found > claimed
                : other == label ? found == claimed
                                 : found >= claimed;
    }
    return right;
}

/* A point's offsets from its centre must cancel, but for rounding. */
static bool is_mean(const struct km *job, size_t label, size_t column, size_t columns) {
    const double *centre = centre_of(job, label) + column;
    double offsets[COLUMNS_AT_ONCE] = {0};
    double sizes[COLUMNS_AT_ONCE] = {0};
    size_t members = 0;
    for (size_t i = 0; i < (size_t)job->points; i++) {
        if (job->labels[i] != label)
            continue;
        const double *point = job->coordinates + i * (size_t)job->dims + column;
        members++;
        for (size_t d = 0; d < columns; d++) {
            offsets[d] += point[d] - centre[d];
            sizes[d] += fabs(point[d]) + DBL_MIN;
        }
    }
    bool right = true;
    for (size_t d = 0; d < columns; d++)
        right &= fabs(offsets[d]) <= (double)(members + 16) * DBL_EPSILON * sizes[d];
    return right;
}

static bool centre_is_right(const void *context, size_t label) {
    const struct km job = *(const struct km *)context;
    for (size_t d = 0; d < (size_t)job.dims; d += COLUMNS_AT_ONCE)
        if (!is_mean(&job, label, d, smaller(COLUMNS_AT_ONCE, (size_t)job.dims - d)))
            return false;
    return true;
}

bool km_check(const struct km *job) {
    size_t points = (size_t)job->points;
    double inertia = 0;
    for (size_t i = 0; i < points; i++)
        inertia += job->distances[i];
    ant_result_integer("passes", job->passes);
    ant_result_real("inertia", inertia);
    ant_result_crc32("crc32", job->labels, points * sizeof *job->labels);
    return parallel_all(label_is_right, job, points) &&
           (job->passes >= KM_MAX_PASSES || parallel_all(centre_is_right, job, (size_t)job->k));
}
