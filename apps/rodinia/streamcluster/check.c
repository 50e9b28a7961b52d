/* A local search has no one right answer, so this checks what every answer must have. */
#include "apps/rodinia/streamcluster/streamcluster.h"

#include <math.h>

/* With fewer, planted clusters may overlap. */
enum { MIN_DIMS_APART = 16 };

#define ROUNDING 1e-12
#define RESOLUTION 0x1p-28 /* of the extent: the search may take closer points for one */

struct checker {
    const struct streamcluster *job;
    size_t planted; /* 0 if they need not be apart */
    double *distances;
    ant_atomic_t wrong;
};

static double distance(const struct streamcluster *job, size_t from, size_t to) {
    size_t dims = (size_t)job->dims;
    const double *a = job->input.coordinates + from * dims;
    const double *b = job->input.coordinates + to * dims;
    double sum = 0;
    for (size_t d = 0; d < dims; d++)
        sum += (a[d] - b[d]) * (a[d] - b[d]);
    return sqrt(sum);
}

static bool is_well_labelled(const struct checker *checker, size_t point) {
    const struct streamcluster *job = checker->job;
    const struct sc_origin *centres = job->centres.origins;
    size_t label = job->labels[point];
    if (label >= job->centres.count)
        return false;
    double own = checker->distances[point] = distance(job, point, centres[label].point);
    for (size_t other = 0; other < job->centres.count; other++)
        if (distance(job, point, centres[other].point) + SC_SMALLEST < own * (1 - ROUNDING))
            return false;
    return !checker->planted || point % checker->planted == centres[label].point % checker->planted;
}

static void check_point(void *argument, size_t point) {
    struct checker *checker = argument;
    checker->distances[point] = 0;
    if (!is_well_labelled(checker, point))
        ant_atomic_store(&checker->wrong, true);
}

/* They are points of the input, all different, and together they stand for all of it. */
static bool are_centres(const struct streamcluster *job) {
    const struct sc_origin *centres = job->centres.origins;
    uint64_t weight = 0;
    for (size_t i = 0; i < job->centres.count; i++) {
        if (centres[i].point >= job->input.count)
            return false;
        for (size_t other = 0; other < i; other++)
            if (centres[other].point == centres[i].point)
                return false;
        weight += centres[i].weight;
    }
    return weight == job->input.count;
}

/* Too few centres will do only if no point lies anywhere else. */
static bool serve_all_exactly(const struct streamcluster *job, const double *distances) {
    double extent = SC_SMALLEST;
    double farthest = 0;
    for (size_t point = 0; point < job->input.count; point++) {
        extent = fmax(extent, distance(job, 0, point));
        farthest = fmax(farthest, distances[point]);
    }
    return farthest <= extent * RESOLUTION;
}

bool sc_check(const struct streamcluster *job, size_t planted) {
    size_t k = job->centres.count;
    if (k > (size_t)job->kmax || !are_centres(job))
        return false;

    bool apart = planted <= (size_t)job->kmin && job->dims >= MIN_DIMS_APART;
    struct checker checker = {job, apart ? planted : 0,
                              .distances = ant_app_alloc(job->input.count, sizeof(double))};
    ant_fork(ANT_ALL_CLUSTERS, check_point, &checker, job->input.count);

    double cost = 0;
    int32_t *centres = ant_app_alloc(k, sizeof *centres);
    for (size_t point = 0; point < job->input.count; point++)
        cost += checker.distances[point];
    for (size_t i = 0; i < k; i++)
        centres[i] = (int32_t)job->centres.origins[i].point;
    ant_result_integer("k", (int64_t)k);
    ant_result_real("cost", cost);
    ant_result_list("centres", centres, k);
    ant_result_integer("gains", (int64_t)job->gains);
    return !ant_atomic_load(&checker.wrong) &&
           (k >= (size_t)job->kmin || serve_all_exactly(job, checker.distances));
}
