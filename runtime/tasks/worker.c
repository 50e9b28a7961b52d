/* What a hart does while it has nothing of its own to do. */
#include "runtime/tasks/tasks.h"

ANT_PER_HART struct worker ant__worker;
ANT_PER_CLUSTER struct cluster_tasks *ant__cluster_tasks;
__thread struct task_context ant__task HAL_HOT_TLS;

void ant__tasks_init_cluster(const struct cluster *cluster, struct cluster_tasks *tasks) {
    *ant__in_cluster(ant__cluster_tasks, cluster->index) = tasks;
    ant__pool_init(&tasks->pool, cluster->first_hart, cluster->harts);
}

void ant__tasks_init_hart(struct hart *hart, struct chip_tasks *chip, void *slots, size_t size) {
    unsigned first = hart->cluster->first_hart;
    struct worker *worker = ant__per_hart(ant__worker, hart);
    worker->hart = hart;
    worker->cluster = *ant__per_cluster(ant__cluster_tasks, hart);
    worker->chip = chip;
    worker->chip_pool = chip->pool;
    worker->leads = hart->leads;
    worker->computes = hart->hal.index < ant__chip.harts;
    worker->stealer.has_work = chip->has_work;
    worker->stealer.idle = chip->idle;
    worker->stealer.index = hart->hal.index;
    worker->stealer.first = first;
    worker->stealer.end = first + hart->cluster->harts;
    worker->stealer.count = hal_machine.hart_count;
    worker->slots = slots;
    worker->slot_bytes = size;
}

void ant__wake_worker(const struct hart *hart, const struct ant__thread *thread) {
    hal_wake(hart->hal.index, 1);
    if (ant__has_threads())
        ant__wake_blocked(&ant__per_hart(ant__worker, hart)->cluster->idle, thread);
}

void ant__wake_blocked_workers(bool only_leaders) {
    for (unsigned i = 0; i < ant__chip.clusters; i++)
        ant__wake_blocked(&(*ant__in_cluster(ant__cluster_tasks, i))->idle,
                          only_leaders ? &ant__hart(ant__chip.entries[i].first_hart)->primary
                                       : NULL);
}

/* It serves teams first, then forks, then other harts' spawns. Its `idle` bit stays set while it
 * serves the first two, which spares those paths an atomic. */
void ant__work_for_ever(void) {
    struct worker *self = ant__task.worker;
    struct wait wait = {"work", .queue = &self->cluster->idle};
    for (;;) {
        if (ant__serve_teams(self) || ant__serve_pools(self, 0, NULL)) {
            wait.polls = 0;
        } else if (!hal_load(&self->awaits_spawns) && self->computes) {
            ant__serve_spawns(self);
            wait.polls = 0;
        } else {
            hal_store(&self->hart->idle, true);
            ant__wait(&wait);
            hal_store(&self->hart->idle, false);
        }
    }
}

/* It takes only tasks that are nested deeper than the caller. That bounds the stack, and the caller
 * never runs a task that waits for the caller. */
static inline __attribute__((always_inline)) void work(ant_signal_t *signal, const char *name,
                                                       const void *object, uint64_t deadline) {
    struct worker *self = ant__task.worker;
    struct wait wait = {name, object, .future = &signal->future, .queue = &self->cluster->idle,
                        .deadline = deadline};
    bool watching = false;
    while (!ant_signal_is_set(signal) && !ant__is_past(deadline)) {
        if (ant__serve_pools(self, ant__task.depth + 1, signal) || ant__serve_teams(self)) {
            wait.polls = 0;
            continue;
        }
        hal_word_t content = watching ? 0 : ant__future_watch(&signal->future);
        if (content & 1)
            ant_panic("two harts wait for the signal at %p", (void *)signal);
        if (!content)
            ant__wait(&wait);
        watching = true;
    }
    ant__wait_end(&wait);
}

static OUT_OF_LINE void work_until_set(ant_signal_t *signal, const char *name, const void *object) {
    work(signal, name, object, 0);
    hal_store(&signal->future, 0);
}

bool ant__work_until_deadline(ant_signal_t *signal, const char *name, const void *object,
                              uint64_t deadline) {
    work(signal, name, object, deadline);
    return ant__future_unwatch(&signal->future);
}

bool ant_signal_wait_until(ant_signal_t *signal, uint64_t cycle) {
    if (!ant__work_until_deadline(signal, "the signal", signal, ant__deadline(cycle)))
        return false;
    hal_store(&signal->future, 0);
    return true;
}

void ant__work_until(ant_signal_t *signal, const char *name, const void *object) {
    if (ant_signal_is_set(signal))
        hal_store(&signal->future, 0);
    else
        work_until_set(signal, name, object);
}

void ant_signal_wait(ant_signal_t *signal) {
    ant__work_until(signal, "the signal", signal);
}

void ant_signal_set(ant_signal_t *signal) {
    ant__future_set(&signal->future, ANT__FUTURE_SET);
}

bool ant_signal_is_set(const ant_signal_t *signal) {
    return hal_load_acquire(&signal->future) == ANT__FUTURE_SET;
}
