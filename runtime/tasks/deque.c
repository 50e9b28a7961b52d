/* The slow paths of spawn and join, and stealing.
 *
 * The top of a deque is private: its owner pushes and pops there with plain loads and stores. The
 * part below `split` is on offer, under the deque's lock. Each fast path makes one comparison,
 * with ant__spawn_below or ant__join_from. Ordinarily those are the deque's end and the split. To
 * ask the owner for more work, one `alerts` it, by setting them so that both comparisons fail. A
 * deque with nothing on offer is always alerted. */
#include "runtime/sync/wait.h"
#include "runtime/tasks/tasks.h"

__thread hal_word_t ant__deque_top HAL_HOT_TLS;
__thread hal_word_t ant__spawn_below HAL_HOT_TLS;
__thread hal_word_t ant__join_from HAL_HOT_TLS;

static void set_alert(const struct deque *deque, bool alert) {
    hal_store(deque->spawn_below, alert ? 0 : (hal_word_t)deque->end);
    hal_store(deque->join_from, alert ? UINTPTR_MAX : (hal_word_t)deque->split);
}

void ant__deque_init(struct deque *deque, void *slots, size_t size) {
    deque->base = deque->bottom = deque->split = slots;
    deque->end = deque->base + size / sizeof *deque->base;
}

void ant__deque_adopt(void) {
    struct deque *deque = &ant__self()->deque;
    ant__deque_top = (hal_word_t)deque->base;
    deque->spawn_below = &ant__spawn_below;
    deque->join_from = &ant__join_from;
    set_alert(deque, true);
}

/* The deque is the hart's own. A thread is always alerted, and calls its spawns at their joins. */
void ant__deque_forgo(void) {
    ant__deque_top = UINTPTR_MAX / 2;
    ant__join_from = UINTPTR_MAX;
}

/* Offers the older half of the private spawns. The caller holds the lock. */
static void offer(struct hart *self) {
    struct deque *deque = &self->deque;
    hal_word_t top =
        ant__deque_top < (hal_word_t)deque->end ? ant__deque_top : (hal_word_t)deque->end;
    size_t count = (size_t)((struct ant__spawned *)top - deque->split + 1) / 2;
    bool wanted = false;

    if (count) {
        if (deque->bottom == deque->split)
            ant__market_offer(self, true);
        deque->split += count;
        if (deque->victim)
            hal_wake(deque->victim->hal.index, 1);
        wanted = ant__market_wake(self, count) == count; /* and there may be more idle harts */
    }
    set_alert(deque, wanted || deque->bottom == deque->split);
}

void ant__spawn_slowly(ant_spawn_fn *function, uintptr_t argument) {
    struct hart *self = ant__self();
    hal_word_t slot = ant__deque_top;
    ant__deque_top += sizeof(struct ant__spawned);
    if (ant__in_thread())
        return;
    if (slot < (hal_word_t)self->deque.end)
        ((struct ant__spawned *)slot)->call = (ant_spawn_t){function, argument};
    if (hal_load(&ant__spawn_below)) /* not alerted, just full */
        return;
    ant_lock(&self->deque.lock);
    offer(self);
    ant_unlock(&self->deque.lock);
}

/* After the offered part has shrunk. The caller holds the lock. */
static void withdraw_if_empty(const struct hart *owner) {
    if (owner->deque.bottom == owner->deque.split) {
        ant__market_offer(owner, false);
        set_alert(&owner->deque, true);
    }
}

static void run_stolen(void *slot) {
    ant_spawn_t *call = &((struct ant__spawned *)slot)->call;
    call->argument = call->function(call->argument);
}

static struct ant__spawned *take_oldest(const struct hart *self, struct hart *victim,
                                        const struct ant__spawned *awaited) {
    struct deque *deque = &victim->deque;
    struct ant__spawned *slot = NULL;
    ant_lock(&deque->lock);
    if (deque->bottom < deque->split && !(awaited && ant__is_value(hal_load(&awaited->cell)))) {
        slot = deque->bottom++;
        hal_store(&slot->cell, 0);
        slot->thief = (hal_word_t)self;
        withdraw_if_empty(victim);
    }
    ant_unlock(&deque->lock);
    return slot;
}

bool ant__steal_from(struct hart *self, struct hart *victim, const struct ant__spawned *awaited) {
    ant_lock(&victim->deque.thieves);
    struct ant__spawned *slot = ant__market_has(victim) ? take_oldest(self, victim, awaited) : NULL;
    ant_unlock(&victim->deque.thieves);
    if (!slot)
        return false;

    struct hart *outer = self->deque.victim;
    uint8_t postponed = ant__running->postponed;
    self->deque.victim = victim;
    ant__running->postponed = ant__teams_not_joined(self);
    ant__call_apart((ant_task_t){run_stolen, slot});
    ant__running->postponed = postponed;
    self->deque.victim = outer;
    ant__cell_put(&slot->cell, ANT__CELL_SET);
    return true;
}

/* Meanwhile it steals back from the thief alone. Those spawns descend from the one that it waits
 * for, so its stack grows no deeper than if nothing had been stolen. */
static uintptr_t await_thief(struct hart *self, struct ant__spawned *slot) {
    struct deque *deque = &self->deque;
    struct wait wait = {.what = "a stolen spawn"};

    ant__deque_top += sizeof *slot; /* the slot is still in use */
    ant__cell_watch(&slot->cell);
    while (!ant__is_value(hal_load_acquire(&slot->cell)))
        if (ant__steal_from(self, (struct hart *)slot->thief, slot) || ant__serve_teams(self))
            wait.turns = 0;
        else
            ant__pause_between_errands(&wait);
    ant__deque_top -= sizeof *slot;

    ant_lock(&deque->lock);
    deque->bottom = deque->split = slot;
    ant_unlock(&deque->lock);
    return slot->call.argument;
}

uintptr_t ant__join_slowly(ant_spawn_fn *function, uintptr_t argument) {
    struct hart *self = ant__self();
    struct deque *deque = &self->deque;
    struct ant__spawned *slot = (struct ant__spawned *)ant__deque_top;
    if (ant__in_thread())
        return function(argument);
    if (slot < deque->base)
        ant_panic("it joins more than it has spawned");

    ant_lock(&deque->lock);
    bool stolen = slot < deque->bottom;
    if (slot >= deque->split) {
        offer(self);
    } else if (!stolen) {
        deque->split = slot;
        set_alert(deque, false);
        withdraw_if_empty(self);
    }
    ant_unlock(&deque->lock);
    return stolen ? await_thief(self, slot) : function(argument);
}
