/* Brings idle harts and spawns on offer together, without polling.
 *
 * A victim sets its `offering` bit and then looks for hungry harts; a thief sets its `hungry` bit
 * and then looks for offers. So at least one of them sees the other. A hungry bit stays set while
 * its hart serves a fork or a team, which spares those paths an atomic. */
#include "runtime/tasks/tasks.h"

#define NONE ((unsigned)-1)

static inline hal_word_t bit_of(unsigned hart) {
    return (hal_word_t)1 << hart % ANT__WORD_BITS;
}

/* The first hart from `from` and below `end` whose bit is set. */
static unsigned first_set(const hal_word_t *bits, unsigned from, unsigned end) {
    while (from < end) {
        hal_word_t word = hal_load(&bits[from / ANT__WORD_BITS]) >> from % ANT__WORD_BITS;
        if (!word) {
            from += ANT__WORD_BITS - from % ANT__WORD_BITS;
            continue;
        }
        for (; !(word & 0xff); word >>= 8)
            from += 8;
        for (; !(word & 1); word >>= 1)
            from++;
        return from < end ? from : NONE;
    }
    return NONE;
}

/* Searches the caller's own cluster, then those after it, then those before. Harts of a cluster
 * each start from themselves, or they would all fall on one victim. */
static unsigned nearest_set(const hal_word_t *bits, const struct hart *self) {
    unsigned first = self->cluster->first_hart;
    unsigned end = first + self->cluster->harts;
    unsigned hart = first_set(bits, self->hal.index + 1, end);
    if (hart == NONE)
        hart = first_set(bits, first, hal_machine.hart_count);
    return hart == NONE ? first_set(bits, 0, first) : hart;
}

void ant__market_offer(const struct hart *self, bool offering) {
    hal_word_t *word = &ant__chip.root->market.offering[self->hal.index / ANT__WORD_BITS];
    if (offering)
        hal_fetch_or(word, bit_of(self->hal.index));
    else
        hal_fetch_and(word, ~bit_of(self->hal.index));
}

bool ant__market_has(const struct hart *hart) {
    return hal_load(&ant__chip.root->market.offering[hart->hal.index / ANT__WORD_BITS]) &
           bit_of(hart->hal.index);
}

size_t ant__market_wake(const struct hart *self, size_t count) {
    hal_word_t *hungry = ant__chip.root->market.hungry;
    size_t woken = 0;
    for (unsigned index; woken < count && (index = nearest_set(hungry, self)) != NONE;) {
        if (!(hal_fetch_and(&hungry[index / ANT__WORD_BITS], ~bit_of(index)) & bit_of(index)))
            continue;
        struct worker *worker = &ant__hart(index)->worker;
        woken += hal_load(&worker->resting);
        hal_store(&worker->hungry, false);
        hal_wake(index, 1);
    }
    return woken;
}

static void steal_all(struct hart *self) {
    for (unsigned victim; (victim = nearest_set(ant__chip.root->market.offering, self)) != NONE;) {
        ant__steal_from(self, ant__hart(victim), NULL);
        ant__serve_teams(self);
    }
}

void ant__market_steal(struct hart *self) {
    steal_all(self);
    hal_store(&self->worker.hungry, true);
    hal_fetch_or(&ant__chip.root->market.hungry[self->hal.index / ANT__WORD_BITS],
                 bit_of(self->hal.index));
    steal_all(self);
}
