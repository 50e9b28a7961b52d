/* A team is a call and a round number. Its members see the round change, make the call, and count
 * themselves out. A cluster's team is its harts; the chip's is one hart of each cluster. */
#include "runtime/tasks/tasks.h"

enum { CLUSTER_TEAM = 1, CHIP_TEAM = 2 };

/* The chip's round of the last ant_on_all(). It is in DRAM, for harts to read from their caches. */
static struct cache_line last_on_all;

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
        ant__future_set(&team->done.future, ANT__FUTURE_SET);
}

static inline void take_part(struct worker *self, struct team *team) {
    self->all_round = team->all_round;
    ant__call_outside_job(team->call);
    count_out(team);
}

static inline void await_members(struct team *team) {
    ant__work_until(&team->done, "the rest of its team", NULL);
    hal_store_release(&team->busy, false);
}

/* `all_round` is 0 unless it passes on an ant_on_all(). */
static void on_cluster(ant_task_t call, hal_word_t all_round) {
    struct worker *self = ant__task.worker;
    const struct cluster *cluster = self->hart->cluster;
    struct team *team = &self->cluster->team;
    self->team_round = form(team, call, cluster->harts);
    if (all_round)
        team->all_round = all_round;
    /* Release: a hart that sees the round finds the call. */
    hal_store_release(&team->round, self->team_round);
    ant__wake_all(&self->cluster->idle, cluster->first_hart, cluster->harts);
    take_part(self, team);
    await_members(team);
}

static void run_for_cluster(struct team *team, hal_word_t round) {
    if (team->whole_clusters)
        on_cluster(team->call, round);
    else
        ant__call_outside_job(team->call);
    count_out(team);
}

static void on_clusters(ant_task_t call, bool whole_clusters) {
    struct worker *self = ant__task.worker;
    struct team *team = &self->chip->team;
    hal_word_t round = form(team, call, ant__chip.clusters);
    team->whole_clusters = whole_clusters;
    if (whole_clusters)
        hal_store(&last_on_all.word, round);
    /* The caller stands in for its leader, which has to know that before it sees the round. */
    hal_store(&self->cluster->chip_team_round, round);
    hal_store_release(&team->round, round);
    ant__wake_leaders();
    if (ant__has_threads())
        ant__wake_blocked_workers(true);
    if (self->computes)
        run_for_cluster(team, round);
    await_members(team);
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

static inline bool is_new_to(const struct cluster_tasks *cluster, hal_word_t chip_round) {
    return (intptr_t)(chip_round - hal_load(&cluster->chip_team_round)) > 0;
}

/* Taking the work has acquired all that came before it, so no team that it comes from is missed. */
uint8_t ant__teams_not_joined(const struct worker *self) {
    const struct cluster_tasks *cluster = self->cluster;
    bool in_cluster = hal_load(&cluster->team.round) != self->team_round ||
                      (hal_load(&last_on_all.word) != self->all_round && self->computes);
    bool on_chip = self->leads && is_new_to(cluster, hal_load_acquire(&self->chip->team.round));
    return (in_cluster ? CLUSTER_TEAM : 0) | (on_chip ? CHIP_TEAM : 0);
}

static inline bool may_join(unsigned team) {
    return !ant__in_thread() && !(ant__task.postponed & team);
}

bool ant__join_team(struct worker *self) {
    struct cluster_tasks *cluster = self->cluster;
    if (hal_load(&cluster->team.round) != self->team_round && may_join(CLUSTER_TEAM)) {
        self->team_round = hal_load_acquire(&cluster->team.round);
        take_part(self, &cluster->team);
        return true;
    }
    if (!self->leads)
        return false;

    struct team *team = &self->chip->team;
    hal_word_t round = hal_load_acquire(&team->round);
    if (!is_new_to(cluster, round) || !may_join(CHIP_TEAM))
        return false;
    hal_store(&cluster->chip_team_round, round);
    run_for_cluster(team, round);
    return true;
}
