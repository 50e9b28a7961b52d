/* Each cluster moves a share of the bodies, as many at a time as fit in its scratch, and each of
 * its harts a share of those. The harts form groups, as OpenCL's work-items do. All the bodies
 * stream past each group in blocks, which its harts read together. */
#include "apps/calxeda/nbody/force.h"
#include "apps/helpers/reader.h"
#include "apps/helpers/scratch.h"

struct group {
    struct reader sources;
    struct range harts;
    ant_atomic_t arrived;
};

struct cluster {
    struct nbody_step step;
    struct group *groups;
    ant_signal_t *go; /* by hart */
    struct nbody_body *targets;
    float (*accelerations)[3];
    size_t target_count;
};

struct call {
    struct nbody_step step;
    ant_atomic_t no_room;
};

/* The last hart to be done with a block takes the next, and lets the others go on. */
static void next_block(struct cluster *cluster, struct group *group, size_t hart) {
    if (ant_atomic_add(&group->arrived, 1) + 1 < extent_of(group->harts)) {
        ant_signal_wait(&cluster->go[hart]);
        return;
    }
    ant_atomic_store(&group->arrived, 0);
    reader_next(&group->sources);
    for (size_t other = group->harts.first; other < group->harts.end; other++)
        if (other != hart)
            ant_signal_set(&cluster->go[other]);
}

static void move_share(void *argument) {
    struct cluster *cluster = argument;
    struct nbody_physics physics = cluster->step.physics;
    size_t hart = ant_hart_in_cluster();
    struct group *group = &cluster->groups[hart / cluster->step.setting.of[NBODY_NTHREAD]];
    struct range mine = hart_share(cluster->target_count);
    struct nbody_body *targets = cluster->targets + mine.first;
    float(*accelerations)[3] = cluster->accelerations + mine.first;

    __builtin_memset(accelerations, 0, extent_of(mine) * sizeof *accelerations);
    do {
        next_block(cluster, group, hart);
        nbody_forces(&cluster->step.setting, targets, accelerations, extent_of(mine),
                     group->sources.chunk, extent_of(group->sources.now),
                     physics.softening_squared);
    } while (group->sources.now.end < cluster->step.sources);

    for (size_t i = 0; i < extent_of(mine); i++)
        for (size_t axis = 0; axis < 3; axis++) {
            float *velocity = &targets[i].velocity[axis];
            *velocity = __builtin_fmaf(accelerations[i][axis], physics.dt, *velocity);
            targets[i].at[axis] = __builtin_fmaf(*velocity, physics.dt, targets[i].at[axis]);
        }
}

static void move_bodies(struct cluster *cluster, size_t groups, struct range bodies) {
    enum { TARGET_SIZE = sizeof *cluster->targets + sizeof *cluster->accelerations };
    size_t fit = larger(ant_heap_info(ANT_CLUSTER).available / TARGET_SIZE, 1);
    size_t max = divide_up(extent_of(bodies), divide_up(extent_of(bodies), fit));
    cluster->targets = ant_app_scratch(max * TARGET_SIZE);
    cluster->accelerations = (float(*)[3])(cluster->targets + max);

    for (size_t first = bodies.first; first < bodies.end; first += max) {
        cluster->target_count = smaller(max, bodies.end - first);
        size_t size = cluster->target_count * sizeof *cluster->targets;
        ant_dma_t dma;
        ant_dma_start(&dma, cluster->targets, cluster->step.from + first, size);
        for (size_t i = 0; i < groups; i++)
            reader_start(&cluster->groups[i].sources);
        ant_dma_wait(&dma);
        ant_on_cluster(move_share, cluster);
        ant_dma_copy(cluster->step.to + first, cluster->targets, size);
    }
    ant_free(cluster->targets);
}

static size_t state_size(size_t harts, size_t groups) {
    return groups * sizeof(struct group) + harts * sizeof(ant_signal_t);
}

/* An eighth of the room is kept for the targets. */
static bool blocks_fit(const struct nbody_step *step, size_t harts, size_t room) {
    size_t groups = divide_up(harts, step->setting.of[NBODY_NTHREAD]);
    size_t nblock = smaller(step->setting.of[NBODY_NBLOCK], step->sources);
    size_t reader_size = 2 * nblock * sizeof *step->from + ANT_HEAP_OVERHEAD;
    return state_size(harts, groups) + (uint64_t)groups * reader_size <= room / 8 * 7;
}

void nbody_fit_blocks(struct nbody_step *step) {
    size_t room = min_free_scratch();
    size_t *nblock = &step->setting.of[NBODY_NBLOCK];
    while (*nblock > 1 && !blocks_fit(step, divide_up(ant_harts(), ant_clusters()), room))
        *nblock /= 2;
}

static void lead_cluster(void *argument) {
    struct call *call = argument;
    struct cluster cluster = {.step = call->step};
    const struct nbody_step *step = &cluster.step;
    struct range bodies = step->placement == NBODY_ALL ? cluster_share(step->bodies, ant_cluster())
                                                       : (struct range){0, step->bodies};
    if (!extent_of(bodies))
        return;

    size_t harts = ant_cluster_harts(ant_cluster());
    size_t nthread = step->setting.of[NBODY_NTHREAD];
    size_t nblock = smaller(step->setting.of[NBODY_NBLOCK], step->sources);
    size_t groups = divide_up(harts, nthread);
    size_t size = state_size(harts, groups);
    if (!blocks_fit(step, harts, ant_heap_info(ANT_CLUSTER).available)) {
        ant_atomic_store(&call->no_room, true);
        return;
    }

    cluster.groups = __builtin_memset(ant_app_scratch(size), 0, size);
    cluster.go = (ant_signal_t *)(cluster.groups + groups);
    for (size_t i = 0; i < groups; i++) {
        struct group *group = &cluster.groups[i];
        group->harts = (struct range){i * nthread, smaller((i + 1) * nthread, harts)};
        group->sources =
            (struct reader){.from = step->from, sizeof *step->from, {0, step->sources}, nblock};
        reader_open(&group->sources);
    }
    move_bodies(&cluster, groups, bodies);
    for (size_t i = 0; i < groups; i++)
        reader_close(&cluster.groups[i].sources);
    ant_free(cluster.groups);
}

bool nbody_step(const struct nbody_step *step) {
    struct call call = {.step = *step};
    if (step->placement == NBODY_DIRECT) {
        lead_cluster(&call);
    } else if (step->placement == NBODY_ALL) {
        ant_on_clusters(lead_cluster, &call);
    } else {
        unsigned other = ant_cluster() == 0 ? 1 : 0;
        ant_signal_t done = {0};
        ant_cluster_start(step->placement == NBODY_LOCAL ? ant_cluster() : other, lead_cluster,
                          &call, &done);
        ant_cluster_wait(&done);
    }
    return !ant_atomic_load(&call.no_room);
}
