/* The chunks come one after another, and the whole chip works on each. At the end every point is
 * labelled with the nearest of the last centres. */
#include "apps/helpers/collective.h"
#include "apps/rodinia/streamcluster/distance.h"
#include "apps/rodinia/streamcluster/members.h"

enum { LABELS_PER_BATCH = 64 };

/* Appends the centres of `count` points from `first` on. The clusters take turns at the copying. */
static void reduce_chunk(struct sc_members *members, struct sc_list from, size_t first,
                         size_t count, struct sc_list *to) {
    size_t dims = (size_t)members->job.dims;
    uint32_t *centres = ant_app_scratch((size_t)members->job.kmax * sizeof *centres);
    members->chunk = (struct sc_list){from.coordinates + first * dims,
                                      from.origins ? from.origins + first : NULL, count};
    sc_search(members, centres);
    sc_members_weigh(members);

    for (size_t i = ant_cluster(); i < members->k; i += ant_clusters()) {
        size_t place = first + centres[i];
        struct sc_origin origin = {.point = (uint32_t)place};
        if (from.origins)
            ant_dma_copy(&origin, from.origins + place, sizeof origin);
        origin.weight = (uint32_t)members->sums[i];
        ant_dma_copy(to->origins + to->count + i, &origin, sizeof origin);
        ant_dma_copy(to->coordinates + (to->count + i) * dims, from.coordinates + place * dims,
                     dims * sizeof(double));
    }
    to->count += members->k;
    sc_members_close(members);
    ant_free(centres);
}

struct labelling {
    const struct streamcluster *job;
    double *centres; /* in scratch */
    size_t room;
};

static uint32_t nearest(const double *point, const double *centres, size_t k, size_t dims) {
    size_t best = 0;
    double min = __builtin_inf();
    for (size_t first = 0; first < k; first += SC_AT_ONCE) {
        double squares[SC_AT_ONCE];
        sc_squares(point, centres + first * dims, k - first, dims, squares);
        for (size_t i = 0; i < SC_AT_ONCE; i++)
            if (squares[i] < min) {
                min = squares[i];
                best = first + i;
            }
    }
    return (uint32_t)best;
}

static void label_on_hart(void *argument) {
    const struct labelling *labelling = argument;
    const struct streamcluster *job = labelling->job;
    size_t dims = (size_t)job->dims;
    uint32_t labels[LABELS_PER_BATCH];
    struct reader reader;

    sc_reader_open(&reader, job->input.coordinates, job->input.count, dims,
                   smaller(labelling->room, LABELS_PER_BATCH * dims * sizeof(double)));
    for (reader_start(&reader); reader_next(&reader);) {
        for (size_t i = 0; i < extent_of(reader.now); i++)
            labels[i] = nearest((const double *)reader.chunk + i * dims, labelling->centres,
                                job->centres.count, dims);
        ant_dma_copy(job->labels + reader.now.first, labels,
                     extent_of(reader.now) * sizeof *labels);
    }
    reader_close(&reader);
}

static void label_points(const struct streamcluster *job) {
    size_t size = job->centres.count * (size_t)job->dims * sizeof(double);
    struct labelling labelling = {job, .centres = ant_app_scratch(size)};
    labelling.room = sc_room_per_hart();
    ant_dma_copy(labelling.centres, job->centres.coordinates, size);
    ant_on_cluster(label_on_hart, &labelling);
    ant_free(labelling.centres);
}

static void lead_cluster(void *argument) {
    struct streamcluster *shared = argument;
    struct sc_members members = {0};
    struct streamcluster *job = &members.job;
    ant_dma_copy(job, shared, sizeof *job);
    job->gains = 0;

    size_t chunk = (size_t)job->chunk;
    struct sc_list from = job->input;
    for (size_t turn = 0;; turn = !turn) {
        job->centres = job->spare[turn];
        for (size_t first = 0; first < from.count; first += chunk)
            reduce_chunk(&members, from, first, smaller(chunk, from.count - first), &job->centres);
        leaders_barrier(); /* the list is whole */
        if (from.count <= chunk)
            break;
        from = job->centres;
    }
    label_points(job);
    if (ant_cluster() == 0)
        ant_dma_copy(shared, job, sizeof *job);
}

void sc_run(struct streamcluster *job) {
    ant_on_clusters(lead_cluster, job);
}
