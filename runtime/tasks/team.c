/* A team is a call and a round number. Its members see the round change, make the call, and count
 * themselves out. A cluster's team is its harts; the chip's is one hart of each cluster. */
#include "runtime/sync/wait.h"
#include "runtime/tasks/tasks.h"

enum { CLUSTER_TEAM = 1, CHIP_TEAM = 2 };

/* The chip's round of the last ant_on_all(). It is in DRAM, for harts to read from their caches. */
static struct { hal_word_t round; } __attribute__((aligned(64))) last_on_all;

/* Returns the new round, which is not yet announced. */
static inline hal_word_t form(struct team *team, ant_task_t call, unsigned members) {
    if (hal_swap(&team->busy, true))
        ant_panic("ant_on_all(), ant_on_clusters() and ant_on_cluster() need harts "
                  "that are already in such a call; inside one, use ant_fork()");
    team->call = call;
    hal_store(&team->running, members);
    return hal_load(&team->round) + 1;
}

static inline void count_out(struct team *team) {
    if (hal_fetch_add(&team->running, (hal_word_t)-1) == 1)
        ant__cell_put(&team->done.cell, ANT__CELL_SET);
}

static inline void take_part(struct hart *self, struct team *team) {
    self->worker.all_round = team->all_round;
    ant__call_apart(team->call);
    count_out(team);
}

static inline void disband(struct team *team) {
    ant__work_until(&team->done, "the rest of its team", NULL);
    hal_store_release(&team->busy, false);
}

/* `all_round` is 0 unless it passes on an ant_on_all(). */
static void on_cluster(ant_task_t call, hal_word_t all_round) {
    struct hart *self = ant__self();
    struct team *team = &self->cluster->team;
    self->worker.team_round = form(team, call, self->cluster->harts);
    if (all_round)
        team->all_round = all_round;
    /* Release: a hart that sees the round finds the call. */
    hal_store_release(&team->round, self->worker.team_round);
    ant__wake_cluster(self->cluster);
    take_part(self, team);
    disband(team);
}

static void represent_cluster(struct team *team, hal_word_t round) {
    if (team->whole_clusters)
        on_cluster(team->call, round);
    else
        ant__call_apart(team->call);
    count_out(team);
}

static void on_clusters(ant_task_t call, bool whole_clusters) {
    struct hart *self = ant__self();
    struct team *team = &ant__chip.root->team;
    hal_word_t round = form(team, call, ant__chip.clusters);
    team->whole_clusters = whole_clusters;
    if (whole_clusters)
        hal_store(&last_on_all.round, round);
    /* The caller stands in for its leader, which has to know that before it sees the round. */
    hal_store(&self->cluster->chip_team_round, round);
    hal_store_release(&team->round, round);
    ant__wake_leaders();
    if (self->hal.index < ant__chip.harts)
        represent_cluster(team, round);
    disband(team);
}

void ant_on_cluster(ant_fn *function, void *argument) {
    on_cluster((ant_task_t){function, argument}, 0);
}

void ant_on_clusters(ant_fn *function, void *argument) {
    on_clusters((ant_task_t){function, argument}, false);
}

void ant_on_all(ant_fn *function, void *argument) {
    ant_task_t call = {function, argument};
    if (hal_self->cluster == 0 && ant__chip.clusters == 1)
        on_cluster(call, 0);
    else
        on_clusters(call, true);
}

static inline bool is_new_to(const struct cluster *cluster, hal_word_t chip_round) {
    return (intptr_t)(chip_round - hal_load(&cluster->chip_team_round)) > 0;
}

/* Taking the work has acquired all that came before it, so no team that it comes from is missed. */
uint8_t ant__teams_not_joined(const struct hart *self) {
    const struct cluster *cluster = self->cluster;
    bool in_cluster = hal_load(&cluster->team.round) != self->worker.team_round ||
                      (hal_load(&last_on_all.round) != self->worker.all_round &&
                       self->hal.index < ant__chip.harts);
    bool on_chip = self->leads && is_new_to(cluster, hal_load_acquire(&ant__chip.root->team.round));
    return (in_cluster ? CLUSTER_TEAM : 0) | (on_chip ? CHIP_TEAM : 0);
}

static inline bool may_join(unsigned team) {
    return !ant__in_thread() && !(ant__running->postponed & team);
}

bool ant__serve_teams(struct hart *self) {
    struct cluster *cluster = self->cluster;
    if (hal_load(&cluster->team.round) != self->worker.team_round && may_join(CLUSTER_TEAM)) {
        self->worker.team_round = hal_load_acquire(&cluster->team.round);
        take_part(self, &cluster->team);
        return true;
    }
    if (!self->leads)
        return false;

    struct team *team = &ant__chip.root->team;
    hal_word_t round = hal_load_acquire(&team->round);
    if (!is_new_to(cluster, round) || !may_join(CHIP_TEAM))
        return false;
    hal_store(&cluster->chip_team_round, round);
    represent_cluster(team, round);
    return true;
}
