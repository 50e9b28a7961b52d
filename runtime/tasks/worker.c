/* What a hart does while it has nothing of its own to do. */
#include "runtime/sync/wait.h"
#include "runtime/tasks/tasks.h"

void ant__work_for_ever(void) {
    struct hart *self = ant__self();
    struct wait wait = {.what = "work"};
    for (;;) {
        if (ant__serve_teams(self) || ant__serve_pools(self, 0, NULL)) {
            wait.turns = 0;
        } else if (!hal_load(&self->worker.hungry) && self->hal.index < ant__chip.harts) {
            ant__market_steal(self);
            wait.turns = 0;
        } else {
            hal_store(&self->worker.resting, true);
            ant__pause_between_errands(&wait);
            hal_store(&self->worker.resting, false);
        }
    }
}

/* It takes only tasks that are nested deeper than the caller. That bounds the stack, and the
 * caller is never buried under a task that waits for it. */
void ant__work_until(ant_signal_t *signal, const char *what, const void *object) {
    struct hart *self = ant__self();
    struct wait wait = {.what = what, .object = object};
    bool watching = false;
    while (!ant_signal_is_set(signal)) {
        if (ant__serve_pools(self, ant__running->depth + 1, signal) || ant__serve_teams(self)) {
            wait.turns = 0;
            continue;
        }
        if (watching)
            ant__pause_between_errands(&wait);
        else if (ant__cell_watch(&signal->cell) & 1)
            ant_panic("two harts wait for the signal at %p", (void *)signal);
        watching = true;
    }
    hal_store(&signal->cell, 0);
}

void ant_signal_wait(ant_signal_t *signal) {
    ant__work_until(signal, "the signal", signal);
}

void ant_signal_set(ant_signal_t *signal) {
    ant__cell_put(&signal->cell, ANT__CELL_SET);
}

bool ant_signal_is_set(const ant_signal_t *signal) {
    return hal_load_acquire(&signal->cell) == ANT__CELL_SET;
}
