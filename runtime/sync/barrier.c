#include "runtime/sync/wait.h"

/* Returns true to the last of `count` to arrive, which has then acquired from all the others. */
static inline bool arrive(struct barrier *barrier, unsigned count) {
    if (hal_fetch_add(&barrier->arrived, 1) != count - 1)
        return false;
    hal_store(&barrier->arrived, 0); /* nobody arrives again before the release that follows */
    return true;
}

static inline void release(struct cluster *cluster, hal_word_t round) {
    hal_store_release(&cluster->barrier.round, round + 1);
    ant__wake_cluster(cluster);
}

static inline void await(const struct barrier *barrier, hal_word_t round) {
    ANT__WAIT_UNTIL(hal_load_acquire(&barrier->round) != round, "a barrier");
}

void ant_cluster_barrier(void) {
    struct cluster *cluster = ant__self()->cluster;
    /* The release in arrive() keeps this load before our arrival. */
    hal_word_t round = hal_load(&cluster->barrier.round);
    if (arrive(&cluster->barrier, cluster->harts))
        release(cluster, round);
    else
        await(&cluster->barrier, round);
}

/* The last hart of each cluster arrives at the root. The last of those wakes only the leaders, and
 * each leader lets its own cluster go: the clusters are released side by side. */
static __attribute__((noinline)) void barrier_across_clusters(void) {
    struct hart *self = ant__self();
    struct cluster *cluster = self->cluster;
    struct barrier *root = &ant__chip.root->barrier;
    hal_word_t round = hal_load(&cluster->barrier.round);
    hal_word_t chip_round = cluster->chip_barrier_round;
    if (cluster->index >= ant__chip.clusters)
        ant_panic("an I/O hart takes no part in ant_barrier()");

    if (arrive(&cluster->barrier, cluster->harts) && arrive(root, ant__chip.clusters)) {
        hal_store_release(&root->round, chip_round + 1);
        ant__wake_leaders();
    }
    if (!self->leads) {
        await(&cluster->barrier, round);
        return;
    }
    await(root, chip_round);
    cluster->chip_barrier_round = chip_round + 1;
    release(cluster, round);
}

void ant_barrier(void) {
    if (hal_self->cluster == 0 && ant__chip.clusters == 1)
        ant_cluster_barrier();
    else
        barrier_across_clusters();
}
