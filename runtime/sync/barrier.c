/* Barriers count arrivals, and the last to arrive starts the next round. */
#include "runtime/sync/barrier.h"

#include "runtime/kernel/variables.h"
#include "runtime/kernel/wait.h"

struct barrier {
    hal_word_t arrived, round;
    struct ant__wait_queue queue;
};

static ANT_PER_CLUSTER struct barriers {
    struct barrier cluster;
    struct barrier chip;   /* in cluster 0 */
    hal_word_t chip_round; /* the last that this cluster's leader has passed */
} barriers;

static inline void release(struct barrier *barrier, const struct cluster *cluster,
                           hal_word_t round) {
    hal_store_release(&barrier->round, round + 1);
    ant__wake_all(&barrier->queue, cluster->first_hart, cluster->harts);
}

static OUT_OF_LINE void await_slowly(struct barrier *barrier, hal_word_t round) {
    ANT__WAIT_UNTIL(hal_load_acquire(&barrier->round) != round, "a barrier",
                    .queue = &barrier->queue);
}

/* Its usual path makes no call, and so has no registers to restore after the wake-up. */
static inline __attribute__((always_inline)) void await(struct barrier *barrier, hal_word_t round) {
    while (hal_load_acquire(&barrier->round) == round) {
        if (!ant__try_sleep("a barrier")) {
            await_slowly(barrier, round);
            return;
        }
    }
}

void ant_cluster_barrier(void) {
    const struct hart *self = ant__self();
    const struct cluster *cluster = self->cluster;
    struct barrier *barrier = &ant__per_cluster(barriers, self)->cluster;
    /* The release in ant__arrive() keeps this load before our arrival. */
    hal_word_t round = hal_load(&barrier->round);
    if (ant__arrive(&barrier->arrived, cluster->harts))
        release(barrier, cluster, round);
    else
        await(barrier, round);
}

static OUT_OF_LINE void lead(struct barriers *own, hal_word_t round) {
    await(&ant__in_root(barriers)->chip, own->chip_round);
    own->chip_round++;
    release(&own->cluster, ant__self()->cluster, round);
}

static inline __attribute__((always_inline)) void await_chip(struct barriers *own,
                                                             hal_word_t round) {
    if (ant__self()->leads)
        lead(own, round);
    else
        await(&own->cluster, round);
}

static OUT_OF_LINE void release_leaders(struct barriers *own, hal_word_t round) {
    struct barrier *chip = &ant__in_root(barriers)->chip;
    hal_store_release(&chip->round, own->chip_round + 1);
    ant__wake_leaders();
    if (ant__has_threads())
        ant__wake_blocked(&chip->queue, NULL);
    await_chip(own, round);
}

/* The last hart of each cluster arrives at the chip's barrier. The last of those wakes only the
 * leaders, and each leader lets its own cluster go: the clusters are released side by side. */
static OUT_OF_LINE void barrier_across_clusters(void) {
    const struct hart *self = ant__self();
    const struct cluster *cluster = self->cluster;
    struct barriers *own = ant__per_cluster(barriers, self);
    hal_word_t round = hal_load(&own->cluster.round);
    if (cluster->index >= ant__chip.clusters)
        ant_panic("an I/O hart takes no part in ant_barrier()");

    if (ant__arrive(&own->cluster.arrived, cluster->harts) &&
        ant__arrive(&ant__in_root(barriers)->chip.arrived, ant__chip.clusters))
        release_leaders(own, round);
    else
        await_chip(own, round);
}

void ant_barrier(void) {
    if (hal_self->cluster == 0 && ant__chip.clusters == 1)
        ant_cluster_barrier();
    else
        barrier_across_clusters();
}
