/* A team is a call and a round number. Its members see the round change, make the call, and count
 * themselves out. A cluster's team is its harts; the chip's is one hart of each cluster. */
#include "runtime/sync/wait.h"
#include "runtime/tasks/tasks.h"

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

static inline void take_part(struct team *team) {
    ant__call_apart(team->call);
    count_out(team);
}

static inline void disband(struct team *team) {
    ant__work_until(&team->done, "the rest of its team", NULL);
    hal_store_release(&team->busy, false);
}

static void on_cluster(ant_task_t call) {
    struct hart *self = ant__self();
    struct team *team = &self->cluster->team;
    self->worker.team_round = form(team, call, self->cluster->harts);
    /* Release: a hart that sees the round finds the call. */
    hal_store_release(&team->round, self->worker.team_round);
    ant__wake_cluster(self->cluster);
    take_part(team);
    disband(team);
}

static void represent_cluster(struct team *team) {
    if (team->whole_clusters)
        on_cluster(team->call);
    else
        ant__call_apart(team->call);
    count_out(team);
}

static void on_clusters(ant_task_t call, bool whole_clusters) {
    struct hart *self = ant__self();
    struct team *team = &ant__chip.root->team;
    hal_word_t round = form(team, call, ant__chip.clusters);
    team->whole_clusters = whole_clusters;
    /* The caller stands in for its leader, which has to know that before it sees the round. */
    hal_store(&self->cluster->chip_team_round, round);
    hal_store_release(&team->round, round);
    ant__wake_leaders();
    if (self->hal.index < ant__chip.harts)
        represent_cluster(team);
    disband(team);
}

void ant_on_cluster(ant_fn *function, void *argument) {
    on_cluster((ant_task_t){function, argument});
}

void ant_on_clusters(ant_fn *function, void *argument) {
    on_clusters((ant_task_t){function, argument}, false);
}

void ant_on_all(ant_fn *function, void *argument) {
    ant_task_t call = {function, argument};
    if (hal_self->cluster == 0 && ant__chip.clusters == 1)
        on_cluster(call);
    else
        on_clusters(call, true);
}

bool ant__serve_teams(struct hart *self) {
    struct cluster *cluster = self->cluster;
    if (hal_load(&cluster->team.round) != self->worker.team_round && !ant__in_thread()) {
        self->worker.team_round = hal_load_acquire(&cluster->team.round);
        take_part(&cluster->team);
        return true;
    }
    if (!self->leads)
        return false;

    struct team *team = &ant__chip.root->team;
    hal_word_t round = hal_load_acquire(&team->round);
    if ((intptr_t)(round - hal_load(&cluster->chip_team_round)) <= 0 || ant__in_thread())
        return false;
    hal_store(&cluster->chip_team_round, round);
    represent_cluster(team);
    return true;
}
